from playwright.sync_api import expect

DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.querySelector("h1").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def test_nothing_is_forgotten_until_its_preview_is_confirmed(visit, own):
    def remembered():
        return " ".join(hit["text"] for hit in own.client.get("/api/timeline").json())

    def confirm(goes):
        expect(at.dialog.locator(".examples")).to_contain_text(goes)
        assert goes in remembered()
        at.click("Forget for good", at.dialog)
        expect(at.page.locator("dialog")).to_have_count(0)
        expect(at.toast).to_contain_text("Forgot")
        assert goes not in remembered()

    at = visit(own)
    at.go("sources")
    at.click("Forget radio.wav")
    at.click("Cancel", at.dialog)
    at.click("Forget radio.wav")
    confirm("The valley floods every spring.")
    expect(at.main).not_to_contain_text("radio.wav")

    at.go(f"people/{at.person('Ben')}")
    at.click("Forget")
    expect(at.dialog).to_contain_text("Nothing will be left of Ben Okri.")
    confirm("I repair old clocks.")
    expect(at.page).to_have_title("People · seenit")

    at.go("timeline?source=diary")
    at.main.locator(".line", has_text="Entry 119.").click()
    at.click("Forget", at.dialog)
    confirm("Entry 119.")

    at.click("Forget a period")
    at.dialog.get_by_label("From").fill("2026-02-02T00:00")
    at.dialog.get_by_label("Until").fill("2026-02-03T00:00")
    at.click("Show what would go", at.dialog)
    expect(at.dialog.locator(".tally")).to_have_text("10 events")
    confirm("Entry 15.")
    assert all(kept in remembered() for kept in ("Entry 9.", "Entry 20.", "Entry 118.", "I keep bees"))


def test_a_file_dropped_on_any_view_is_watched_or_says_why_not(visit, own):
    at = visit(own)
    at.go("people")
    at.page.evaluate(DROP, ["talk.srt", "1\n00:00:01,000 --> 00:00:02,000\nThe kettle is on.\n"])
    at.page.evaluate(DROP, ["broken.mp4", "This is no video."])
    expect(at.main.locator(".task", has_text="talk.srt")).to_contain_text("Done")
    failed = at.main.locator(".task", has_text="broken.mp4")
    expect(failed).to_contain_text("Failed")
    expect(failed).to_contain_text(own.client.get("/api/jobs").json()[0]["reports"][0]["error"], ignore_case=True)


def test_a_source_that_falls_behind_shows_its_lag_and_what_is_left_out(visit, shared):
    behind = {"source": "rtsp://camera/door", "kind": "stream", "status": "live", "lag": 42.0, "queued": 6}
    behind |= {"thinned": ["scenes", "screen"], "gaps": 2, "last_at": "2026-03-02T09:00:00Z", "error": None}
    at = visit(shared)
    at.page.route("**/api/live?", lambda route: route.fulfill(json=[behind]))
    at.go("sources")
    expect(at.main.locator(".streams dd")).to_contain_text(["42 s", "6 clips", "2 gaps"])
    expect(at.main.locator(".streams")).to_contain_text("Thinning out scenes and screen")
