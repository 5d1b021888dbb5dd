"""Exports say what their claims say, and Rocq accepts them. The library is compiled once."""

import io
import re
import shutil
from contextlib import redirect_stdout
from pathlib import Path

import pytest
import sympy as sp

from l1proofs import Claim, LinearModel, cli, norm1, norm2, norm_inf, prove
from l1proofs.audit import loading
from l1proofs.export.compiling import NotAccepted, compile_file
from l1proofs.export.development import development, library, theorem_of, write_development
from l1proofs.export.laws import LAWS
from l1proofs.export.statements import identifier
from l1proofs.trusted.errors import Unsupported

needs_rocq = pytest.mark.skipif(not shutil.which("coqc"), reason="coqc is not installed")
README_BOUND = """
from l1proofs import Claim, LinearModel, norm2

m = LinearModel()
prediction = norm2(m.X @ (m.beta_hat - m.beta0)) ** 2 / m.n
rate = m.lam**2 * m.s0 / m.phi**2
Claim("oracle", prediction <= 3 * rate, [m.lam >= 2 * m.lam0, m.phi > 0], probability=1 - m.delta)
"""
STANDARD_AXIOMS = {
    "ClassicalDedekindReals.sig_not_dec",
    "ClassicalDedekindReals.sig_forall_dec",
    "FunctionalExtensionality.functional_extensionality_dep",
    "Classical_Prop.classic",
    "Description.constructive_definite_description",
}
x, y = sp.symbols("x y", real=True)


def export(*arguments):
    with redirect_stdout(io.StringIO()) as output:
        assert cli.run(["export", *map(str, arguments)]) == 0
    return output.getvalue()


def exported(claim):
    return development(theorem_of(claim.check(trials=0)), claim.id)


@pytest.fixture(scope="module")
def oracle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("oracle")
    (folder / "mine.py").write_text(README_BOUND)
    return folder / "rocq", export("oracle", folder / "mine.py", "--rocq", folder / "rocq", "--check")


@pytest.fixture
def folder(oracle, tmp_path):
    return shutil.copytree(oracle[0], tmp_path / "copy")


def compile_as_one(sources, folder):
    """In one run of Rocq, and without the slow listing of assumptions."""
    theorem = sources["Main.v"].partition("Open Scope R_scope.")[2].replace("Print Assumptions main.", "")
    (folder / "Both.v").write_text(sources["Proofs.v"] + theorem.replace("Proofs.", ""), encoding="utf-8")
    compile_file(folder, "Both.v")


@needs_rocq
def test_the_readmes_bound_rests_on_the_standard_axioms_alone(oracle):
    listed = set(re.findall(r"^(\S+)", oracle[1].partition("Axioms:\n")[2], re.MULTILINE))
    assert "Classical_Prop.classic" in listed and listed <= STANDARD_AXIOMS


@needs_rocq
def test_no_file_takes_anything_on_trust(oracle):
    trusting = r"\b(Axioms?|Parameters?|Admitted|admit|Conjecture|Hypothes[ie]s|Unset)\b"
    files = list(oracle[0].glob("*.v"))
    assert len(files) == len(library()) + 2
    assert [file.name for file in files if re.search(trusting, file.read_text(encoding="utf-8"))] == []


@needs_rocq
def test_the_noise_must_be_subgaussian(folder):
    text, hypothesis = (folder / "Main.v").read_text(encoding="utf-8"), " subgaussian epsilon sigma ->"
    assert text.count(hypothesis) == 1
    (folder / "Main.v").write_text(text.replace(hypothesis, ""), encoding="utf-8")
    with pytest.raises(NotAccepted, match="expected to have type"):
        compile_file(folder, "Main.v")


@needs_rocq
def test_a_sharp_bound_cannot_be_improved_in_the_lemmas_either(folder):
    """The statement and its reading change together, so it is the mathematics that fails, and not a type."""
    sources = exported(*loading.select(["sharp.slow-rate-truth"]))
    compile_as_one(sources, folder)
    lower_constant = r"(<= |val_whole env )3(?= / 4|\) \(val_whole env 4\))"
    weaker_hypothesis = r"(>= |reads_ge V\d+ \(val_mul \(val_whole env )2"
    for number in (lower_constant, weaker_hypothesis):
        changed = {name: re.sub(number, r"\g<1>1", text) for name, text in sources.items()}
        with pytest.raises(NotAccepted, match="entails"):
            compile_as_one(changed, folder)


@needs_rocq
def test_scalars_with_roots_signs_and_awkward_names(folder):
    a, b = sp.Symbol("exp", positive=True), sp.Symbol('*) Admitted. "', real=True)
    goal = sp.Min(a, sp.Abs(b)) / (1 + a) + b * sp.sign(b) <= sp.Max(1, b) + sp.sqrt(b**2 + a)
    compile_as_one(development(prove(goal).certificate.theorem, "*) Admitted."), folder)


@needs_rocq
def test_a_declared_estimator(folder):
    m = LinearModel()
    b = m.minimiser(
        "b",
        lambda b: norm2(m.y - m.X @ b) ** 2 / m.n,
        subject_to=lambda b: [norm1(b) <= norm1(m.beta0)],
    )
    error = b - m.beta0
    noise = 2 * norm_inf(m.X.T @ m.eps) * norm1(m.beta0) / m.n
    bound = norm2(m.X @ error) ** 2 / m.n <= noise
    sources = exported(Claim("slow", bound, using=["growth", "minimality", "holder", "triangle"]))
    assert "law_growth" in sources["Proofs.v"]
    compile_as_one(sources, folder)


@needs_rocq
def test_an_assumed_result_is_a_visible_hypothesis(folder):
    assumed = Claim("cosh", sp.exp(x) + sp.exp(-x) <= 2 * sp.exp(x**2 / 2), assumed=True)
    sources = exported(Claim("half", sp.exp(x) <= 2 * sp.exp(x**2 / 2), using=[assumed]))
    assert re.search(r"Assumed without proof: cosh \*\)\s+\(forall x : R,", sources["Main.v"])
    compile_as_one(sources, folder)


@pytest.mark.parametrize(
    "id, named",
    [("thesis.A.1", r"Pr\(Z > t\).*lacks: gaussian_integral, markov"), ("thesis.fenchel", "supremum")],
)
def test_what_the_library_lacks_is_refused_by_name(tmp_path, id, named):
    with pytest.raises(Unsupported, match=named):
        export(id, "--rocq", tmp_path / "rocq")
    assert not (tmp_path / "rocq").exists()


def test_the_manual_lists_the_axioms_that_the_library_proves():
    page = (Path(__file__).parents[2] / "docs" / "trust.md").read_text(encoding="utf-8")
    table = page.partition("## What Rocq has rechecked")[2].split("\n\n")[2]
    assert set(re.findall(r"`(\w+)`", table)) == set(LAWS)


def test_a_claim_without_a_proof_is_refused():
    with pytest.raises(ValueError, match="no proof to export"):
        exported(Claim("false", x <= y, expect="refuted"))


def test_without_rocq_the_files_are_written_and_check_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda _: None)
    with pytest.raises(ValueError, match="apt-get install coq"):
        export("thesis.2.5", "--rocq", tmp_path, "--check")
    assert "is_lasso" in (tmp_path / "Main.v").read_text(encoding="utf-8")


def test_only_an_earlier_export_is_overwritten(tmp_path):
    sources = development(prove(x**2 >= 2 * x - 1).certificate.theorem, "square")
    write_development(sources, tmp_path)
    write_development(sources, tmp_path)
    (tmp_path / "Main.v").write_text("mine")
    with pytest.raises(ValueError, match="would be overwritten"):
        write_development(sources, tmp_path)
    assert (tmp_path / "Main.v").read_text() == "mine"


def test_a_name_hides_no_word_of_the_statement():
    names = ["beta^0", "λ₀", "norm1", "forall", "2 *)"]
    assert list(map(identifier, names)) == ["beta0", "lambda0", "norm1_", "forall_", "x2"]
