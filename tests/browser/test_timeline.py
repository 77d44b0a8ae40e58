import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from playwright.sync_api import expect


def test_scrolling_loads_every_event_once_and_in_order(visit, shared):
    at = visit(shared)
    at.go("timeline?source=diary")
    lines = at.main.locator(".line .words")
    assert lines.count() < 120
    while not at.main.get_by_text("That is the earliest.").count():
        at.page.mouse.wheel(0, 5000)
    assert lines.all_inner_texts() == [f"Entry {number}." for number in reversed(range(120))]
    expect(at.main.locator(".day")).to_have_count(12)


def test_filters_live_in_the_address(visit, shared):
    at = visit(shared)
    at.go("timeline")
    at.click("Said")
    at.click("Person")
    at.click("Nora", at.dialog)
    hers = ["I keep bees on the roof.", "My name is Nora."]
    expect(at.main.locator(".words")).to_have_text(hers)
    at.page.reload()
    expect(at.main.locator(".words")).to_have_text(hers)
    expect(at.main.locator(".block h3 a")).to_have_text("chat.mp4")
    at.page.go_back()
    expect(at.main).to_contain_text("I repair old clocks.")


def test_a_bar_of_the_overview_zooms_in(visit, shared):
    at = visit(shared)
    at.go("timeline")
    at.main.get_by_role("link", name="3 Mar 2026", exact=True).click()
    expect(at.main.locator(".block h3")).to_have_text([re.compile("Photos"), re.compile("radio.wav")])


def test_chosen_dates_count_in_full_in_the_browsers_time_zone(visit, shared):
    at = visit(shared, timezone_id="Pacific/Auckland")
    at.go("timeline")
    moved = datetime(2026, 3, 5, 8).astimezone(ZoneInfo("Pacific/Auckland"))
    at.click("Dates")
    for end in ("From", "Until"):
        at.dialog.get_by_label(end).fill(moved.date().isoformat())
    at.click("Apply", at.dialog)
    expect(at.main.locator(".words")).to_have_text(["My key moved to the shed."])


def test_a_stream_is_shown_by_the_clock_as_it_goes_on(visit, own, chat):
    began = datetime(2026, 4, 1, 10, tzinfo=UTC)
    gap = {"source": "door", "at": began - timedelta(minutes=2), "until": began, "reason": "the stream stalled"}
    at = visit(own, timezone_id="UTC")
    at.page.route("**/api/gaps?*", lambda route: route.fulfill(json=[{key: str(gap[key]) for key in gap}]))
    at.go("timeline?sense=speech")
    posted = own.client.post("/api/streams/door/clips", params={"at": began}, files={"file": chat.read_bytes()})
    assert posted.status_code == 202
    block = at.main.locator(".block", has=at.page.locator(".tile")).first
    expect(block.locator("h3 a")).to_have_text("door")
    expect(block.locator(".stamp")).to_have_text(["10:00:06", "10:00:03", "10:00:00"])
    expect(at.main.locator(".gap")).to_contain_text("Not recorded for 2 min")
    at.go("sources")
    expect(at.main.locator(".streams h3")).to_contain_text("door")
