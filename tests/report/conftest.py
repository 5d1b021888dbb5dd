import os
import shutil

import pytest
import sympy as sp

import l1proofs as lp
from l1proofs.report.terminal import rows_and_steps

AWKWARD = r"""</script><img src=x onerror="window.broken=1"> &lt; \input{nowhere} $_^#%~{ ]] | é ß 中 β̂₀²³ """


@pytest.fixture(scope="session")
def awkward():
    """Text that means something to HTML, LaTeX or Markdown."""
    return AWKWARD


@pytest.fixture(scope="session")
def run():
    """The rows and steps of a real run with every verdict, a gap, and awkward text in every field."""
    m = lp.LinearModel()
    error = m.beta_hat - m.beta0
    prediction = lp.norm2(m.X @ error) ** 2 / m.n
    a, b = sp.symbols("a b", real=True)
    odd = sp.Symbol(AWKWARD, real=True)
    noise = 2 * lp.inner(m.eps, m.X @ error) / m.n

    square = lp.Step("square", (a - b) ** 2 >= 0)
    mean = lp.Claim("mean", 2 * a * b <= a**2 + b**2, using=[square], title="Means", source="Folklore, (1)")
    wrong = lp.Claim(
        "wrong", 3 * a * b <= a**2 + b**2, expect="refuted", repair="mean", note="3 is too large."
    )
    doubled = lp.Step("doubled", sp.log(1 + b**2) <= sp.Abs(b), using=[], assumed=True, effort=0.05)
    leaning = lp.Claim("leaning", 2 * sp.log(1 + b**2) <= 2 * sp.Abs(b), using=[doubled], effort=0.05)
    claims = [
        lp.Claim(
            "basic",
            prediction + m.lam * lp.norm1(m.beta_hat) <= noise + m.lam * lp.norm1(m.beta0),
            using=["minimality"],
            title="Basic inequality for the ℓ1 penalty",
        ),
        mean,
        wrong,
        leaning,
        lp.Claim("further", 3 * sp.log(1 + b**2) <= 4 * sp.Abs(b), using=[leaning, wrong], effort=0.05),
        lp.Claim("event", m.noise_event, probability=1 - m.delta, using=[], effort=0.05),
        lp.Claim("empty", a > 5, given=[a > 1, a < 0], expect="vacuous"),
        lp.Claim("hasty", a**2 >= a - 1, printed_proof=[lp.PrintedStep("(7)", a**2 >= a)]),
        lp.Claim("in-words", "Every class of finite dimension is learnable.", cited="A textbook"),
        lp.Claim(AWKWARD, odd**2 >= odd, title=AWKWARD, source=AWKWARD, note=AWKWARD, repair=AWKWARD + "?"),
        lp.Claim(AWKWARD + "!", AWKWARD, cited=AWKWARD),
    ]
    return rows_and_steps(lp.check(claims, trials=30, jobs=1))


@pytest.fixture(scope="session")
def results(run):
    return {result.id: result for result in (*run[0], *run[1])}


@pytest.fixture(scope="session")
def browser():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if not program:
        pytest.skip("needs chromium on PATH, or a browser's path in CHROMIUM")
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a report. Fails the test if the page logs an error or asks for anything but itself."""
    file, events = tmp_path / "report.html", []
    context = browser.new_context(offline=True)

    def open_report(report, width=1200):
        file.write_text(report, "utf-8")
        page = context.new_page()
        for name in ("pageerror", "console", "request"):
            page.on(name, lambda event: events.append(getattr(event, "url", str(event))))
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(file.as_uri())
        page.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
        return page

    yield open_report
    context.close()
    assert {event for event in events if not event.startswith("data:")} == {file.as_uri()}
