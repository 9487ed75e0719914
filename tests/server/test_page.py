"""The page, in a real browser."""

import shutil

import pytest

import srcy
from srcy.server.page import DOUBTFUL, MOST_SENTENCES
from tests.server.running import serving
from tests.small import EN_SMALL

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs chromium or google-chrome")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, timeout=120_000)


@pytest.fixture
def page(browser):
    """On a phone's screen. It fails the test for a script's error, or a request to elsewhere."""
    faults = []
    with browser.new_page(viewport={"width": 340, "height": 700}) as page:
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
        yield page
    assert faults == []


def parse(page, server, text):
    page.goto(f"http://127.0.0.1:{server.port}/")
    expect(page.get_by_label("Text")).to_be_focused()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(text)
    page.keyboard.press("Control+Enter")


def test_by_keyboard_it_shows_both_trees_with_their_doubts_and_downloads(page, server):
    text = "Time flies like an arrow to the old man the boats near a river bank holiday."
    parser = srcy.load(EN_SMALL, layers=["tags", "dependencies", "constituents", "confidence"])
    (sentence,) = parser(text)
    parse(page, server, text)
    expect(page.locator("section svg")).to_have_count(2)
    phrases = [n.label for n in sentence.tree.constituents() if n.confidence < DOUBTFUL]
    pairs = zip(sentence.deprels, sentence.confidences, strict=True)
    arcs = [label for label, confidence in pairs if confidence < DOUBTFUL]
    assert phrases and arcs and page.locator("td mark").count() == len(arcs)
    assert page.locator("svg .mark + text").all_text_contents() == phrases + arcs
    assert page.locator("td:nth-child(2)").all_text_contents() == sentence.words
    assert page.evaluate("document.documentElement.scrollWidth") <= 340

    for key in ["Tab"] * 3:  # the model, Parse, and Fit
        page.keyboard.press(key)
    saved = []
    for _ in range(4):
        page.keyboard.press("Tab")
        with page.expect_download() as download:
            page.keyboard.press("Enter")
        saved.append(download.value.path().read_text(encoding="utf-8"))
    formats = ("conllu", "brackets", "json")
    assert saved[:3] == [server.parse(text=text, format=format).text for format in formats]
    assert saved[3].startswith("<svg")


def test_pictures_use_the_window_and_fit_it_on_request(page, server):
    page.set_viewport_size({"width": 1900, "height": 900})
    parse(page, server, "The old dog and " * 10 + "the cat slept.")
    frame, picture = page.locator("figure .scrolls").last, page.locator("section svg").last
    expect(picture).to_be_visible()
    assert 1800 < frame.bounding_box()["width"] < picture.bounding_box()["width"]
    page.get_by_label("Fit pictures").check()
    assert picture.bounding_box()["width"] == frame.bounding_box()["width"]


def test_text_stays_text(page, server):
    text = "<img src=x onerror=alert(1)> </text></svg><script>alert(2)</script> &amp; \x1b שלום"
    parse(page, server, text)
    expect(page.get_by_role("status")).to_contain_text("sentence")
    assert " ".join(page.locator("h2").all_text_contents()) == text.replace("\x1b", "\\x1b")
    assert page.locator("main :is(img, script, parsererror)").count() == 0


def test_a_wide_picture_of_right_to_left_text_opens_at_its_right_end(page, server):
    parse(page, server, "שלום עולם " * 6)
    picture = page.locator("section svg").first.bounding_box()
    assert picture["x"] < 0 < picture["x"] + picture["width"] <= 340


def test_it_asks_for_the_token_and_says_what_is_left_out_or_wrong(page, models):
    with serving(models, token="secret", max_body=2000) as server:
        page.goto(f"http://127.0.0.1:{server.port}/")
        expect(page.get_by_label("Token")).to_be_focused()
        page.get_by_label("Text").fill("Dogs bark. " * (MOST_SENTENCES + 1))
        page.get_by_label("Token").fill("secret")
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_contain_text(f"The first {MOST_SENTENCES} sentences")
        assert page.locator("option").all_text_contents() == ["en-small"]
        page.get_by_label("Text").fill("a " * 1000)
        page.keyboard.press("Control+Enter")
        expect(page.get_by_role("alert")).to_contain_text("over 2,000 bytes")
        assert page.locator("section").count() == 0
