import shutil
from itertools import pairwise

import pytest

from tests.browser.visiting import chromium

LINES = [
    ("Nora Li", "Salt & <b>pepper</b> --> 1 &amp; 2.", 0.5, 2.25),
    ("Ben <O'Kri> & Co", "- Minus {\\an8} >> five.", 2.0, 3661.007),
    (None, "42", 3662.0, 3663.0),
    ("李明", "NOTE 你好", 3664.0, 3665.0),
]
READ_CUES = """async text => {
    const track = document.createElement("track");
    track.src = URL.createObjectURL(new Blob([text], {type: "text/vtt"}));
    document.body.appendChild(document.createElement("video")).append(track);
    track.track.mode = "hidden";
    await new Promise((loaded, failed) => Object.assign(track, {onload: loaded, onerror: failed}));
    return [...track.track.cues].map(cue => {
        const shown = cue.getCueAsHTML();
        return [shown.firstChild.title ?? null, shown.textContent, cue.startTime, cue.endTime];
    });
}"""


def said(memory):
    names = {person.id: person.name for person in memory.people()}
    return [(names.get(hit.speaker), hit.text, hit.start, hit.end) for hit in memory.timeline()]


@pytest.fixture
def subtitles(memory, tmp_path):
    keys = "speaker", "text", "start", "end"
    memory.remember([dict(zip(keys, line, strict=True), source="a --> b\n\nc") for line in LINES], facts=False)
    assert memory.export(tmp_path / "said.vtt") == {"sources": 1, "cues": 4}
    return tmp_path / "said.vtt"


def test_watch_reads_back_the_same_words_speakers_and_times(subtitles, another):
    (other := another()).watch(subtitles)
    assert said(other) == LINES


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")
def test_so_does_a_browser(subtitles):
    with chromium() as browser:
        cues = browser.new_page().evaluate(READ_CUES, subtitles.read_text(encoding="utf-8"))
    assert list(map(tuple, cues)) == LINES


def test_one_recording_keeps_its_offsets_and_several_follow_each_other(home, another, tmp_path):
    home.export(tmp_path / "chat.vtt", source="chat.mp4", person="Nora")
    (one := another("one")).watch(tmp_path / "chat.vtt")
    lines = home.timeline(source="chat.mp4", person="Nora", sense="speech")
    assert said(one) == [("Nora Li", hit.text, hit.start, hit.end) for hit in lines if hit.speaker == lines[0].speaker]
    assert (
        home.export(tmp_path / "all.vtt")["sources"] == (tmp_path / "all.vtt").read_text("utf-8").count("\nNOTE ") == 4
    )
    (several := another("several")).watch(tmp_path / "all.vtt", senses="speech")
    assert len(cues := several.timeline()) == len(home.timeline(sense="speech"))
    assert all(one.start < one.end <= other.start for one, other in pairwise(cues))
