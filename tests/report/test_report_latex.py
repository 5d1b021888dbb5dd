import shutil
import subprocess

import pytest

import l1proofs as lp
from l1proofs.audit.results import Result
from l1proofs.language.tex_prose import IN_TEXT, SYMBOLS, plain, prose
from l1proofs.report.latex import PREAMBLE, result_as_latex

needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex (texlive-latex-base)")


def body(result):
    return result_as_latex(result).removeprefix(PREAMBLE).split("{document}")[1].removesuffix(r"\end")


def compile_document(document, folder):
    (folder / "paper.tex").write_text(document, "ascii")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, timeout=300)
    log = (folder / "paper.log").read_text("latin-1")
    assert done.returncode == 0, log[-1500:]
    assert "Missing character" not in log


def compile_bodies(bodies, folder):
    compile_document("\n\n".join([PREAMBLE, r"\begin{document}", *bodies, r"\end{document}"]), folder)


def test_only_a_certified_result_is_called_a_theorem(results):
    theorems = {id for id, result in results.items() if r"\begin{theorem}" in body(result)}
    assert "mean" in theorems and theorems == {
        id for id, result in results.items() if result.label == "proved"
    }


def test_a_proof_goes_through_its_steps_and_names_what_it_assumes(results):
    text = body(results["further"])
    marks = [
        r"\begin{assumption}[{doubled",
        r"\begin{lemma}[{leaning",
        r"\begin{claim}[{further",
        "From Lemma~2",
    ]
    positions = [text.index(mark) for mark in marks]
    assert positions == sorted(positions)
    assert r"\textbf{proved (assuming doubled)}" in text and "[{wrong" not in text


def test_a_refuted_claim_has_its_counterexample_and_no_proof(results):
    text = body(results["wrong"])
    assert "Counterexample" in text and "the left side is" in text and r"\begin{proof}" not in text


def test_prose_sets_mathematics_as_mathematics():
    assert prose("so λ₀ ≤ 50% of β̂.") == r"so $\lambda_{0} \leq 50\text{\%}$ of $\hat{\beta}$."
    assert prose("if κ_full(S, 3) ≤ ‖v[S]‖₂²/√(2n), then") == (
        r"if $\kappa_{\mathrm{full}}(S, 3) \leq \Vert v_{S}\Vert_{2}^{2}/\sqrt{2n}$, then"
    )
    assert plain("a_b für 中") == r"a\_b f\"{u}r {[U+4E2D]}"


@needs_tex
def test_a_document_compiles_as_it_is(results, tmp_path):
    compile_document(result_as_latex(results["basic"]), tmp_path)


@needs_tex
def test_every_verdict_and_every_character_compiles(results, tmp_path):
    characters = [
        *map(chr, [*range(0x400), *range(0x1D40, 0x1D70), *range(0x2000, 0x20A0)]),
        *SYMBOLS,
        *IN_TEXT,
    ]
    texts = [prose(f"{c} {c}λ{c}{c} x₀{c}₁²{c}³ λ_{c}") + plain(c * 2) for c in characters]
    compile_bodies([*map(body, results.values()), *texts], tmp_path)


@needs_tex
def test_every_statement_and_note_of_the_catalogue_compiles(tmp_path):
    claims = lp.catalogue()
    assert claims
    compile_bodies([body(Result(claim=claim, cites=[])) for claim in claims], tmp_path)
