"""A run as one web page, which needs no other file and makes no request."""

from __future__ import annotations

import base64
import re
from collections import Counter
from collections.abc import Sequence
from importlib.metadata import version
from importlib.resources import files

import jinja2
from markupsafe import Markup, escape

from l1proofs.audit import loading, run
from l1proofs.audit.constants import ConstantRow, constant_rows
from l1proofs.audit.declarations import VERDICTS
from l1proofs.audit.results import Result, explain_all
from l1proofs.prover.explain.chains import ProofStep
from l1proofs.report import axioms, graph, reading, scatter, sources
from l1proofs.report import constants as curves
from l1proofs.report.formulas import as_text
from l1proofs.report.mathml import as_mathml
from l1proofs.trusted.printing.sentences import chance_of_failure, meanings, one_line
from l1proofs.trusted.recheck.listing import assignments
from l1proofs.trusted.theories.table import AXIOMS

TEMPLATES = files("l1proofs.report") / "templates"


def full_report(
    rows: Sequence[Result], steps: Sequence[Result], *, trials: int | None, seed: int, jobs: int | None
) -> str:
    """With the constants of the catalogue's claims among the rows, and the proofs of the best ones."""
    ours = [result for result in rows if result.id.startswith(loading.SECTIONS)]
    ids = [result.id for result in ours if result.claim in loading.bundled_near(result.id)]
    table = constant_rows(ids, ratios=curves.PLOTTED_RATIOS, seed=seed, jobs=jobs) if ids else []
    checked = {result.id for result in (*rows, *steps)}
    if missing := [row.sharp.proof for row in table if row.sharp.proof not in checked]:
        proofs = run.check(loading.select(missing), trials=trials, seed=seed, jobs=jobs)
        known = {result.id: result for result in (*rows, *steps)}
        steps = [*steps, *(each for proof in proofs for each in proof.chain() if each.id not in known)]
    explain_all([*rows, *steps], jobs)
    return results_as_html(rows, steps, trials=trials, seed=seed, constants=table)


def results_as_html(
    rows: Sequence[Result],
    steps: Sequence[Result],
    *,
    trials: int | None,
    seed: int,
    constants: Sequence[ConstantRow] = (),
) -> str:
    everything = list(dict.fromkeys([*rows, *steps, *(c for r in (*rows, *steps) for c in r.chain())]))
    steps = everything[len(set(rows)) :]
    supports = {result: reading.supports(result) for result in everything}
    used_axioms = {name for result in everything for name in result.axioms}
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("l1proofs.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        math=as_mathml,
        text=as_text,
        group=_group,
        searchable=_searchable,
        figures=reading.figures,
        words=_words,
    )
    anchors = _anchors(everything)

    def reason(step: ProofStep, result: Result) -> Markup:
        links = {
            c.id: Markup('<a class="id" href="#{}">{}</a>').format(anchors[c], c.id) for c in result.cites
        }
        return Markup(
            step.worded(lambda s: str(escape(s)), lambda id: str(links[id]), lambda t: str(as_mathml(t)))
        )

    environment.globals.update(
        reason=reason,
        reading=reading,
        meanings=meanings,
        chance_of_failure=chance_of_failure,
        assignments=assignments,
        conditions=axioms.conditions,
        curves=curves,
        scatter=scatter,
        axioms={name: axiom for name, axiom in AXIOMS.items() if name in used_axioms},
        geometry=graph,
        anchors=anchors,
        by_id={result.id: result for result in reversed(everything)},
        users={result: [user for user in everything if result in supports[user]] for result in everything},
    )
    return environment.get_template("page.html").render(
        rows=rows,
        steps=steps,
        trials=trials,
        seed=seed,
        constants=constants,
        version=version("l1proofs"),
        sources=sources.sources_of(result.id for result in everything),
        about_sources=sources.ABOUT_SOURCES,
        groups=_groups(rows, everything),
        errata=[result for result in rows if reading.is_erratum(result.id, result.label)],
        gaps=[result for result in rows if result.gap],
        surprises=[result for result in rows if not result.as_expected],
        claim_graph=_drawings(supports, rows),
        full_graph=_drawings(supports, everything) if steps else [],
        style=Markup((TEMPLATES / "page.css").read_text("utf-8")),
        script=Markup((TEMPLATES / "page.js").read_text("utf-8")),
        font=base64.b64encode((TEMPLATES / "math.woff2").read_bytes()).decode(),
    )


def _group(result: Result) -> str:
    """What a result is counted and filtered as. An uncertified verdict never counts as that verdict."""
    if reading.is_twin(result.id, result.label):
        return "deliberate"
    return "uncertified" if reading.is_uncertified(result) else result.verdict


def _groups(rows: Sequence[Result], everything: Sequence[Result]) -> list[tuple[str, int, str]]:
    counts = Counter(map(_group, rows))
    meaning = reading.VERDICT_MEANINGS | {
        "uncertified": reading.UNCERTIFIED_MEANING,
        "deliberate": reading.TWIN_MEANING,
    }
    present = set(map(_group, everything))
    order = dict.fromkeys(["proved", "uncertified", "tested", "cited", *VERDICTS, "deliberate"])
    return [(group, counts[group], meaning[group]) for group in order if group in present]


def _anchors(results: Sequence[Result]) -> dict[Result, str]:
    """Links survive from run to run, and no id can collide with another or with a part of the page."""
    seen: Counter[str] = Counter()
    anchors = {}
    for result in results:
        plain = "".join(c if c.isascii() and (c.isalnum() or c in ".-") else "_" for c in result.id)
        seen[plain] += 1
        anchors[result] = f"claim-{plain}" + (f"~{seen[plain]}" if seen[plain] > 1 else "")
    return anchors


def _searchable(result: Result) -> str:
    claim = result.claim
    stated = one_line(claim.judgement) if claim.judgement else claim.words
    texts = (result.id, result.label, claim.title, claim.source, claim.cited, claim.note, stated)
    facts = [f"{name} {AXIOMS[name].words}" if name in AXIOMS else name for name in result.axioms]
    return " ".join(filter(None, (*texts, *facts)))


def _words(note: str) -> list[str]:
    """Cut so that each run of characters that may be an id stands alone, at an odd position."""
    return re.split(r"(\w+(?:[.\-]\w+)+)", note)


def _drawings(supports: graph.Supports, kept: Sequence[Result]) -> list[graph.Drawing]:
    labels = {result: result.id for result in kept}
    return [graph.draw(part, labels) for part in graph.components(graph.reduced(supports, kept))]
