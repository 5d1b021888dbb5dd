import re

import l1proofs as lp
from l1proofs.report.formulas import as_latex

m = lp.LinearModel()


def test_a_notebook_shows_hypotheses_probability_statement_and_model():
    claim = lp.Claim("my_bound", m.noise_event, given=[m.phi > 0], probability=1 - m.delta)
    shown = claim._repr_latex_()
    for part in (
        r"\textbf{my}{\_}\textbf{bound}",
        r"\phi > 0",
        r"1 - \delta",
        as_latex(m.noise_event),
        "Gaussian",
    ):
        assert part in shown


def test_a_notebook_shows_the_whole_label_and_keeps_text_as_text(results, awkward):
    assert "proved (assuming doubled)" in results["leaning"]._repr_latex_()
    shown = results[awkward]._repr_latex_()
    assert r"\input" not in shown and "<img" not in shown
    assert len(re.findall(r"(?<!\\)\$", shown)) == 4
