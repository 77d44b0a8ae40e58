"""What holds on every view."""

import re
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import seenit.interfaces
from tests.browser.visiting import MARKUP, PHONE
from tests.serving import serving


def tour(at):
    """Stop at every view and dialog."""
    nora = f"people/{at.person('Nora')}"
    stops = [
        ("", None, ".tile, .citation"),
        ("?q=Where does Nora keep bees?", None, ".said"),
        ("?q=What colour is the submarine?", None, ".said"),
        ("?q=script&mode=search", None, ".citation"),
        ("timeline?after=2026-03-01T00:00", None, ".tile"),
        (None, ".tile:has-text('bees')", "dialog video"),
        (None, "#filter-person", "dialog .row"),
        (None, "#filter-after", "dialog input"),
        ("people", None, ".person"),
        (None, "text=Add someone", "dialog input"),
        (nora, None, ".statement"),
        (None, ".row.fact", "dialog .line"),
        (None, ".node.entity", "dialog .muted"),
        (None, "#split", "dialog .option"),
        (None, "#voice", "dialog .option"),
        ("sources", None, ".source"),
        (None, ".source button", "dialog .examples"),
        ("nowhere", None, ".problem"),
    ]
    for address, opener, content in stops:
        if opener:
            at.main.locator(opener).first.click()
        else:
            at.go(address)
        expect(at.page.locator(content).first).to_be_visible()
        yield opener or address
        at.page.keyboard.press("Escape")


def serious(page, **options):
    found = Axe().run(page, options={"resultTypes": ["violations"], **options}).response["violations"]
    grave = (each for each in found if each["impact"] in ("serious", "critical"))
    return [(each["id"], node["html"]) for each in grave for node in each["nodes"]]


def test_axe_finds_nothing_serious_in_light_or_dark(visit, shared):
    at = visit(shared)
    for stop in tour(at):
        assert not serious(at.page), stop
        at.page.emulate_media(color_scheme="dark")
        assert not serious(at.page, runOnly=["color-contrast", "link-in-text-block"]), stop
        at.page.emulate_media(color_scheme="light")


def test_nothing_scrolls_sideways_on_a_phone(visit, shared):
    at = visit(shared, **PHONE)
    for stop in tour(at):
        wide = "boxes => boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.tagName)"
        assert not at.page.locator("html, dialog, .dialog-body").evaluate_all(wide), stop


def test_markup_in_a_transcript_a_name_and_a_file_name_stays_text(visit, shared):
    at = visit(shared)
    file, speaker = "<img src=x onerror=alert(1)>.jsonl", "<i>Eve</i>"
    eve = next(each["id"] for each in shared.client.get("/api/people").json() if each["name"] == speaker)
    for address in ("sources", "?mode=search&q=script", "timeline", f"people/{eve}"):
        at.go(address)
        for text in [file] if address == "sources" else [file, speaker, MARKUP]:
            expect(at.main).to_contain_text(text)
        assert not at.page.locator("body script, body i, img[onerror]").count()
    at.main.locator(".line").first.click()
    expect(at.dialog.locator(".caption")).to_contain_text(MARKUP)


def test_no_module_parses_markup():
    modules = list(Path(seenit.interfaces.__file__).with_name("web").glob("*.js"))
    assert modules
    assert not [each.name for each in modules if re.search(r"HTML\b|DOMParser|\.write\(", each.read_text("utf-8"))]


def test_the_keyboard_alone_asks_plays_and_reaches_the_graph(visit, shared):
    at = visit(shared)
    keys, focused = at.page.keyboard, at.page.locator(":focus")

    def tab_to(selector, key="Tab"):
        for _ in range(80):
            keys.press(key)
            if at.page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return keys.press("Enter")
        pytest.fail(f"{key} never reaches {selector}")

    keys.press("Tab")
    expect(focused).to_have_text("Skip to the content")
    keys.press("Enter")
    expect(at.main).to_be_focused()
    keys.press("/")
    keys.type("Where does Nora keep bees?\n")
    expect(at.page.locator("#spoken")).to_contain_text("roof")
    tab_to(".citation")
    expect(at.dialog.locator("video")).to_be_visible()
    keys.press("Escape")
    expect(focused).to_have_class("citation")

    keys.press("Enter")
    tab_to(".person-link")
    expect(focused).to_have_text("Nora")
    expect(at.main.locator(".statement").first).to_be_visible()
    tab_to(".statement")
    expect(at.dialog).to_contain_text("Evidence")
    keys.press("Escape")
    keys.press("/")
    expect(focused).to_have_id("question")


def test_the_link_signs_in_and_a_wrong_token_does_not(visit, shared):
    at = visit(shared, link=shared.url)
    at.expects_refusals = True
    at.main.get_by_label("Link or token").fill("wrong")
    at.click("Sign in")
    expect(at.main.get_by_role("alert")).to_contain_text("That token is not the one")
    assert not serious(at.page)
    at.main.get_by_label("Link or token").fill(shared.link)
    at.click("Sign in")
    expect(at.main).to_contain_text("Nora")
    assert shared.token not in visit(shared).page.url


def test_a_server_that_has_stopped_is_said_so_until_it_is_back(visit, config, tmp_path):
    with serving(tmp_path / "empty.db", config) as served:
        at = visit(served)
        at.expects_refusals = True
        assert not serious(at.page)
    at.go("people")
    expect(at.page.locator("#stopped")).to_contain_text("seenit has stopped")
    with serving(tmp_path / "empty.db", config, "--port", served.url.rpartition(":")[2]):
        expect(at.main).to_contain_text("Nobody yet")
        expect(at.page.locator("#stopped")).to_be_empty()
