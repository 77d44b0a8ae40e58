import re
from itertools import combinations

from playwright.sync_api import expect

from seenit import Person
from tests.filming import photo


def names(served):
    return [person["name"] for person in served.client.get("/api/people").json()]


def test_people_are_named_merged_split_and_put_back(visit, own):
    at, before = visit(own), names(own)
    at.go("people")
    at.main.locator(".name:placeholder-shown").first.fill("Zoë")
    at.page.keyboard.press("Enter")
    expect(at.toast).to_contain_text("Named Person")
    at.main.get_by_role("searchbox").fill("zoe")
    expect(at.main.locator(".person")).to_have_count(1)

    at.main.get_by_label("Select Zoë to merge").check()
    at.main.get_by_role("searchbox").fill("")
    at.main.get_by_label("Select Nora to merge").check()
    at.click("Merge", at.main.locator(".selection"))
    at.click("Merge", at.dialog)
    expect(at.main.locator(".person")).to_have_count(len(before) - 1)
    assert "Nora" not in names(own)

    at.main.get_by_role("link", name="Zoë").click()
    at.click("Split")
    at.click("Split", at.dialog)
    expect(at.toast).to_contain_text("Split what had been merged")
    assert {"Nora", "Zoë"} <= set(names(own))

    at.click("Undo", at.toast)
    expect(at.toast).to_contain_text("Undone: Split")
    at.go("people")
    for undone in ("Merged", "Named"):
        at.click("Undo")
        expect(at.toast).to_contain_text(f"Undone: {undone}")
    assert names(own) == before


def test_someone_is_added_from_a_photo_merged_by_name_and_split_by_source(visit, own, tmp_path):
    at = visit(own)
    at.go("people")
    at.click("Add someone")
    at.dialog.get_by_label("Name").fill("Ada")
    at.dialog.get_by_label("A photo").set_input_files(photo(tmp_path / "ada.jpg", "green"))
    at.click("Add", at.dialog)
    at.main.get_by_role("link", name="Ada").click()
    at.click("Merge", at.main.locator(".profile + .actions"))
    at.dialog.get_by_role("searchbox").fill("ida")
    at.page.keyboard.press("Enter")
    at.click("Merge", at.dialog)
    expect(at.main).to_contain_text("My key moved to the shed.")
    at.click("Split")
    at.dialog.get_by_label("In one source").check()
    at.click("Split", at.dialog)
    at.dialog.get_by_role("button", name="notes").click()
    expect(at.toast).to_contain_text("Split the person in notes")
    assert {"Ada", "Ida"} <= set(names(own))


def test_a_name_that_is_refused_is_explained(visit, shared):
    at = visit(shared)
    at.expects_refusals = True
    at.go("people")
    at.main.get_by_label("Name of Nora").fill("123")
    at.page.keyboard.press("Enter")
    expect(at.toast).to_contain_text("A name needs a letter")
    expect(at.main.get_by_label("Name of Nora")).to_have_value("Nora")


def test_the_page_and_python_agree_on_who_is_passing(visit, shared):
    people = [
        Person(1, name, 1, voices, sources, [], seconds=seconds)
        for name in (None, "Nora")
        for voices in (0, 1)
        for sources in (["a"], ["a", "b"])
        for seconds in range(12)
    ]
    judge = "async people => people.map((await import('/static/known.js')).isPassing)"
    assert visit(shared).page.evaluate(judge, list(map(vars, people))) == [person.passing for person in people]


def test_a_person_has_a_face_a_voice_and_a_graph(visit, shared):
    at = visit(shared)
    at.go(f"people/{at.person('Nora')}")
    expect(at.main.locator(".crops img").first).to_be_visible()
    at.main.locator(".row.voice").first.click()
    expect(at.main.locator("audio")).to_have_js_property("paused", False)

    for width in (360, 1280):
        at.page.set_viewport_size({"width": width, "height": 800})
        at.page.reload()
        expect(at.main.locator(".statement.fact").first).to_be_visible()
        boxes = [node.bounding_box() for node in at.main.locator(".graph :is(a, button)").all()]
        assert not [pair for pair in combinations(boxes, 2) if overlap(*pair)]
    at.main.locator(".graph").get_by_role("link", name="Ben Okri").first.click()
    expect(at.page).to_have_title("Ben Okri · seenit")


def test_a_face_crop_plays_the_moment_that_it_is_from(visit, shared):
    at = visit(shared)
    at.go(f"people/{at.person('Nora')}")
    with at.page.expect_response("**/media?") as media:
        at.main.locator(".crops button").first.click()
    assert media.value.ok
    expect(at.dialog.locator("video")).to_have_js_property("paused", False)


def overlap(one, other):
    sides = ("x", "width"), ("y", "height")
    return all(min(one[a] + one[b], other[a] + other[b]) - max(one[a], other[a]) > 0.5 for a, b in sides)


def test_a_fact_shows_its_evidence_and_what_it_replaced(visit, shared):
    at = visit(shared)
    at.go(f"people/{at.person('Ida')}")
    at.main.locator(".row.fact", has_text="shed").click()
    expect(at.dialog.locator(".context")).to_have_text(re.compile("Evidence.*My key moved.*Replaces.*drawer"))
    at.dialog.locator(".line", has_text="drawer").click()
    expect(at.dialog.locator(".caption")).to_contain_text("no longer holds")
    expect(at.dialog.locator(".context")).to_have_text(re.compile("Replaced by.*shed"))
