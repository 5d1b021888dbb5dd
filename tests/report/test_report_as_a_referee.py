"""A part of the catalogue, read in a browser."""

import pytest

import l1proofs as lp
from l1proofs.audit import loading
from l1proofs.report import constants
from l1proofs.report.html import full_report
from l1proofs.report.terminal import rows_and_steps

IDS = ["thesis.1.7", "thesis.2.26", "thesis.3.10", "thesis.at-most-n", "thesis.logistic-margin"]
IDS += ["slides.2.4", "literature.brt-l1-twin"]


@pytest.fixture(scope="module")
def report():
    rows, steps = rows_and_steps(lp.check(loading.select(IDS), trials=3, jobs=1))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(constants, "PLOTTED_RATIOS", constants.PLOTTED_RATIOS[::8])
        return full_report(rows, steps, trials=3, seed=0, jobs=1)


@pytest.fixture
def page(opened, report):
    return opened(report)


def card(page, id):
    return page.locator(f'[id="claim-{id}"]')


def where(page):
    return page.evaluate("[Math.round(scrollY), search.value, boxes.map(box => box.checked)]")


def link_to_a_step(page):
    page.check("#filters [value=proved]")
    page.fill("#search", "2.26 prediction")
    card(page, "thesis.2.26").locator("> details > summary").click()
    link = card(page, "thesis.2.26").locator('a[href="#claim-thesis.2.17"]').first
    link.scroll_into_view_if_needed()
    return link


def test_back_returns_to_the_place_the_focus_the_search_and_the_filters(page):
    link = link_to_a_step(page)
    before = where(page)
    link.click()
    assert card(page, "thesis.2.17").locator(".model").is_visible() and where(page) != before
    page.go_back()
    page.evaluate("new Promise(requestAnimationFrame)")
    assert where(page) == before and link.evaluate("link => link === document.activeElement")
    assert card(page, "thesis.2.17").is_hidden()
    page.go_forward()
    assert card(page, "thesis.2.17").locator(".model").is_visible()


def test_a_link_opened_in_another_tab_leaves_this_one_alone(page):
    link = link_to_a_step(page)
    before = where(page)
    with page.context.expect_page() as other:
        link.click(modifiers=["ControlOrMeta"])
    assert where(page) == before and "#" not in page.url
    card(other.value, "thesis.2.17").locator(".model").wait_for()


@pytest.mark.parametrize("width", [360, 390])
def test_on_a_phone_no_formula_is_cut_off_or_squeezed_and_each_constant_shows(opened, report, width):
    page = opened(report, width)
    page.click("#expand")
    page.evaluate("new Promise(done => setTimeout(() => requestAnimationFrame(done)))")
    boxes = page.locator(".theorem:visible, #constants .scroll, html")
    assert boxes.evaluate_all("all => all.filter(box => box.scrollWidth > box.clientWidth + 1).length") == 0
    power = card(page, "thesis.1.7").locator(".goal msubsup").first
    last_bar, exponent = (power.locator(part).last.bounding_box() for part in ("mo", "mn"))
    assert exponent["x"] >= last_bar["x"] + last_bar["width"] - 1
    assert page.locator("#constants td:visible").count() == 12


def test_a_formula_that_would_be_too_small_is_set_as_text(opened, report):
    formula = card(opened(report, 240), "thesis.1.7").locator(".goal .formula").first
    assert "sign(Z)" in formula.evaluate("each => getComputedStyle(each, '::after').content")
    assert formula.locator("math:visible").count() == 0


def test_the_sources_are_named_and_the_errata_counted_without_twins(page):
    sources = page.inner_text("#sources")
    assert all(word in sources for word in ("Tereso del Río", "Kaucher", "machine-read"))
    assert page.locator(".tile b").all_text_contents() == ["3 proved", "3 refuted", "1 deliberate"]
    assert "3 false statements" in page.inner_text("#errata")
    page.click("#errata .index >> text=Coordinate update")
    assert "thesis.1.7" in page.inner_text(".erratum:target")


def test_a_constant_has_its_whole_bound_a_plot_and_a_proof(page):
    row = page.locator("#constants tr", has_text="thesis.3.10")
    bounds = row.locator(".bound .formula").evaluate_all("all => all.map(each => each.dataset.plain)")
    assert "≤ 3‖Xβ - f‖₂²/n + " in bounds[2] and "≤ ‖Xβ - f‖₂²/n + " in bounds[3]
    assert "on the noise event" in row.inner_text()
    assert row.locator("td[data-heading] math").all_text_contents() == ["1536", "300", "50"]
    assert page.locator(".curve polyline").first.bounding_box()["height"] > 10
    row.locator("text=proof").click()
    assert page.locator(".card:target > h3 > *").all_text_contents()[:2] == ["sharp.misspecified", "proved"]


def test_axioms_and_tightness_are_explained_and_ids_in_notes_are_links(page):
    assert "Tightness is" in page.inner_text("#summary")
    page.click("#expand")
    card(page, "sharp.prediction").locator(".note a", has_text="thesis.2.26").click()
    page.locator(".card:target .axioms a", has_text="holder").click()
    stated = page.locator(".axiom:target .formula").get_attribute("data-plain")
    assert stated.startswith("⟨u, v⟩ ≤ ‖u‖∞·‖v‖₁")


@pytest.mark.parametrize("words", ["Hölder", "holder's"])
def test_the_search_finds_an_axiom_by_its_usual_name(page, words):
    page.fill("#search", words)
    assert card(page, "thesis.2.26").is_visible() and card(page, "thesis.1.7").is_hidden()


def test_matrices_indices_and_conditions_read_as_in_a_paper(page):
    page.click("#expand")
    assert card(page, "thesis.at-most-n").locator(".matrix tr").count() == 2
    assert "j = 1" in card(page, "thesis.1.7").locator(".instance li").all_text_contents()
    condition = card(page, "thesis.logistic-margin").locator(".given .formula").first
    assert condition.inner_text().replace("\xa0", " ").strip() == "the loss is logistic"


def test_every_claim_and_step_of_the_catalogue_has_a_title():
    assert [claim.id for claim in loading.catalogue() if not claim.title] == []
