import re
from html.parser import HTMLParser

import pytest

from l1proofs.report.html import results_as_html


@pytest.fixture(scope="module")
def report(run):
    return results_as_html(*run, trials=30, seed=0)


@pytest.fixture(scope="module")
def tags(report):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(report)
    return found


@pytest.fixture
def page(opened, report):
    return opened(report)


def visible(page):
    return page.locator("#rows .card:visible h3 .id").all_text_contents()


def test_every_link_leads_to_one_place_on_the_page(tags):
    ids = [attributes["id"] for _, attributes in tags if "id" in attributes]
    links = {attributes["href"] for tag, attributes in tags if tag == "a"}
    assert len(ids) == len(set(ids))
    assert "#claim-square" in links and links <= {f"#{id}" for id in ids}


def test_users_text_makes_no_markup(tags):
    assert [tag for tag, _ in tags if tag in ("script", "img")] == ["script"]
    assert not [
        name for _, attributes in tags for name in attributes if name.startswith("on") or name == "src"
    ]


def test_an_uncertified_proof_never_reads_or_counts_as_proved(report, run):
    shown = re.findall(r'href="#claim-leaning">leaning</a> <span[^>]*>([^<]*)<', report)
    assert set(shown) == {"proved (assuming doubled)"}
    certified = sum(result.label == "proved" for result in run[0])
    assert f"<b>{certified} proved</b>" in report and "<b>2 uncertified</b>" in report


def test_the_graph_has_no_link_from_a_refuted_claim_that_was_cited(tags):
    links = {(each["data-support"], each["data-user"]) for _, each in tags if "data-support" in each}
    assert ("claim-leaning", "claim-further") in links
    assert ("claim-wrong", "claim-further") not in links


def test_sections_with_nothing_to_say_are_left_out(results):
    report = results_as_html([results["in-words"]], [], trials=1, seed=0)
    assert re.findall('<section id="(.*?)"', report) == ["summary", "claims"]


def test_the_page_shows_errata_and_evidence(page, results, awkward):
    erratum = page.locator(".erratum", has_text="3 is too large")
    assert "mean" in erratum.locator(".repair").inner_text()
    page.click("#expand")
    assert "does not follow" in page.inner_text("#claim-hasty")
    assert results["wrong"].counterexample.lines()[0] in page.inner_text("#claim-wrong")
    assert "minimality" in page.inner_text("#claim-basic .axioms")
    assert page.locator("#claim-basic .points").bounding_box()["width"] > 100
    assert awkward in visible(page) and page.evaluate("window.broken") is None


def test_fractions_are_stacked_in_the_embedded_font(page):
    above, below = (
        part.bounding_box() for part in page.locator("#claim-basic mfrac").first.locator("> *").all()
    )
    assert above["y"] + above["height"] <= below["y"]
    assert page.evaluate("document.fonts.ready.then(fonts => [...fonts].map(font => font.status))") == [
        "loaded"
    ]


def test_filters_by_verdict_and_text_combine(page, awkward):
    page.check("#filters [value=refuted]")
    assert visible(page) == ["wrong", awkward]
    page.fill("#search", "TOO large")
    assert visible(page) == ["wrong"]
    assert page.inner_text("#count").startswith("1 of 11 claims")
    page.click(".tile.gap")
    assert visible(page) == ["hasty"]
    page.uncheck("#filters [value=gap]")
    page.fill("#search", "l1 penalty")
    assert visible(page) == ["basic"]


def test_the_graph_traces_a_claim_and_leads_to_a_step_that_a_filter_hid(page):
    page.check("#filters [value=refuted]")
    page.check("#with-steps")
    page.hover(".everything [data-node=claim-leaning]")
    assert sorted(page.locator("a.lit text").all_text_contents()) == ["doubled", "further", "leaning"]
    page.click(".everything [data-node=claim-doubled]")
    assert page.locator("#claim-doubled .model").is_visible()


def test_nothing_is_wider_than_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    formula = page.locator("#claim-basic > .theorem")
    assert formula.evaluate("box => box.scrollWidth <= box.clientWidth")
