"""What the written reports say about a result, whatever their format."""

from __future__ import annotations

from l1proofs.audit.results import Result
from l1proofs.trusted.terms.term import Eq, Ge, Gt, Le, Lt

VERDICT_MEANINGS = {
    "refuted": "A concrete instance meets the hypotheses and breaks the statement, rechecked exactly.",
    "vacuous": "The hypotheses contradict each other.",
    "proved": "The kernel accepted a certificate.",
    "cited": "Taken from the literature, and tested where a finite instance exists.",
    "tested": "No proof, but it survived trials in which its hypotheses held.",
    "unknown": "Neither proved, refuted nor tested.",
}
ON_TRUST = "Not certified: it rests on z3's answer or on a statement that was taken on trust."
FOLDED = "Not certified: as the claim was typed, sympy folded {}, and nothing has checked that."
UNCERTIFIED_MEANING = "Not certified: it rests on z3, on a statement taken on trust, or on what sympy folded."
TWIN_MEANING = "Wrong twins of true claims, refuted to show that the search works. They are no errata."
TIGHTNESS = (
    "Tightness is the largest ratio of a bounded side to its bound in the trials: at 1 the bound was attained,"
    " and above 1 it failed."
)
STEP_OUTCOMES = {True: "follows", False: "does not follow", None: "undecided"}


def is_uncertified(result: Result) -> bool:
    return bool(result.assumptions or result.folds)


def verdict_meaning(result: Result) -> str:
    doubts = [ON_TRUST] * bool(result.assumptions) + [FOLDED.format(" and ".join(result.folds))] * bool(
        result.folds
    )
    return " ".join(doubts) or VERDICT_MEANINGS[result.verdict]


def supports(result: Result) -> list[Result]:
    """The cited claims that its proof rests on. Others may be cited in vain, or only by a printed proof."""
    if result.certificate is None:
        return []
    usable = [cited for cited in result.cites if cited.lemma is not None]
    if result.verdict == "vacuous":
        return usable
    names = {name for name, _ in result.used}
    return [cited for cited in usable if cited.id in names]


def proof_chain(result: Result) -> list[Result]:
    """All that its proof rests on, each after its own supports."""
    needed = {result}
    for cited in reversed(chain := result.chain()):
        if cited in needed:
            needed.update(supports(cited))
    return [cited for cited in chain[:-1] if cited in needed]


def is_twin(id: str, label: str) -> bool:
    """A deliberate mistake, which shows that the search can find one. A fold shows in the label."""
    return label == "refuted" and id.endswith("-twin")


def is_erratum(id: str, label: str) -> bool:
    return label == "refuted" and not is_twin(id, label)


def figures(number: float | None) -> str:
    """Four significant figures, trailing zeros included."""
    return "" if number is None else f"{number:#.4g}".removesuffix(".")


def trials_sentence(result: Result) -> str:
    if not result.trials:
        return ""
    count = f"{result.trials} trial{'s' * (result.trials != 1)} in which the hypotheses held"
    method = f" ({result.method})" if result.method else ""
    return count + method + ("." if result.tightness is None else f"; tightness {figures(result.tightness)}.")


def side_names(result: Result) -> tuple[str, str]:
    """What the two numbers of each of its points are."""
    relation = result.claim.judgement.goal.op if result.claim.judgement else None
    if relation in (Le, Lt, Eq):
        return "left side", "right side"
    return ("right side", "left side") if relation in (Ge, Gt) else ("bounded side", "bound")


def alerts(result: Result) -> list[str]:
    lines = [f"Internal error, please report it: {result.error}"] * bool(result.error)
    if not result.as_expected and not result.error:
        printed = result.claim.expect_printed
        expected = result.claim.expect or "proved, cited or tested"
        lines.append(f"Expected: {expected}" + (f", printed proof {printed}." if printed else "."))
    return lines + [f"Warning: {warning}." for warning in result.warnings]
