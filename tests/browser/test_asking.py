import pytest
from playwright.sync_api import expect

from tests.serving import serving


def test_a_newcomer_uploads_a_video_asks_and_plays_the_cited_moment(opened, visit, config, chat, tmp_path):
    served = opened(serving(tmp_path / "empty.db", config))
    at = visit(served)
    expect(at.main).to_contain_text("Nothing is remembered yet")
    with at.page.expect_file_chooser() as chooser:
        at.click("Choose files")
    chooser.value.set_files(chat)
    expect(at.main.locator(".task")).to_contain_text("Done")
    expect(at.main.locator(".source")).to_contain_text("chat.mp4")

    at.go("")
    at.ask("Where does Nora keep bees?")
    expect(at.main.locator(".said")).to_contain_text("roof")
    expect(at.main.locator(".steps > li").first).to_contain_text("bees")
    with at.page.expect_response("**/media?") as media:
        at.main.locator(".citation", has_text="I keep bees on the roof.").click()
    offset = float(media.value.headers["x-media-start"])
    said = served.client.get("/api/timeline", params={"sense": "speech"}).json()[-1]
    began, stopped = at.stopped_playing()
    assert began + offset == pytest.approx(said["start"], abs=0.15)
    assert stopped + offset >= said["end"]
    assert at.dialog.locator("video").evaluate("video => video.videoWidth") > 0


def test_a_moment_stops_at_its_end_and_can_be_played_on(visit, shared):
    at = visit(shared)
    at.go("timeline?source=chat.mp4&sense=speech")
    at.main.locator(".tile", has_text="My name is Nora.").click()
    _, stopped = at.stopped_playing()
    assert stopped < at.dialog.locator("video").evaluate("video => video.duration") - 1

    at.click("Play on", at.dialog)
    at.dialog.locator("video").evaluate("video => { video.playbackRate = 8; }")
    expect(at.dialog.locator(".caption")).not_to_contain_text("My name is Nora.")
    expect(at.dialog.locator("video")).to_have_js_property("paused", False)


def test_sound_a_photo_and_typed_text_each_show_their_moment(visit, shared):
    at = visit(shared)
    at.go("timeline?source=radio.wav")
    at.main.locator(".line").click()
    expect(at.dialog.locator("audio")).to_have_js_property("paused", False)

    at.go("timeline?source=stranger.jpg")
    at.main.locator(".tile").click()
    expect(at.dialog.locator(".stage img")).to_have_js_property("naturalWidth", 320)

    at.go("?mode=search&q=Entry 57")
    at.main.locator(".citation", has_text="Entry 57.").click()
    expect(at.dialog.locator(".line .words")).to_have_text([f"Entry {number}." for number in range(54, 66)])
    expect(at.dialog.locator("[aria-current]")).to_contain_text("Entry 57.")
    expect(at.dialog.locator(".stage")).to_have_count(0)


def test_no_answer_is_said_plainly_with_an_offer_to_guess(visit, shared):
    at = visit(shared)
    at.ask("What colour is the submarine?")
    expect(at.main.locator(".said")).to_have_text("The memory does not hold that.")
    at.main.get_by_role("link", name="Guess anyway").click()
    expect(at.main.locator(".answer h2")).to_contain_text("A guess")
    at.page.go_back()
    expect(at.main.locator(".said")).to_have_text("The memory does not hold that.")


def test_asking_as_someone_keeps_the_question_and_sends_who_asks(visit, shared):
    at = visit(shared)
    at.page.get_by_role("searchbox").fill("Where do I keep bees?")
    at.click("Asking as")
    at.click("Nora", at.dialog)
    expect(at.main.locator(".chip.set")).to_contain_text("As Nora")
    with at.page.expect_request("**/ask/stream?") as asked:
        at.main.locator("#submit").click()
    assert asked.value.post_data_json["question"] == "Where do I keep bees?"
    assert asked.value.post_data_json["asker"] == str(at.person("Nora"))
    expect(at.main.locator(".said")).to_contain_text("roof")
