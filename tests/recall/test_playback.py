import io
import os

import av
import pytest
from PIL import Image

from seenit import InputError, UsageError
from seenit.media.encode import to_picture, to_sound
from seenit.models.protocols import FACE_CROP
from seenit.observations import Event
from seenit.recall.playback import LONGEST_SECONDS, SECONDS_AFTER, SECONDS_BEFORE, THUMBNAIL_SIDE
from tests import scripted
from tests.filming import film, photo, portrait, recording
from tests.stopwatch import played, stopwatch, time_shown


def event(memory, text):
    return next(hit for hit in memory.timeline() if text in hit.text)


def seconds(media):
    with av.open(io.BytesIO(media.data)) as container:
        return container.duration / av.time_base


def colour(media):
    return ("red", "green", "blue")[to_picture(media.data).mean(axis=(0, 1)).argmax()]


def test_a_hit_plays_with_its_margins(memory, chat):
    memory.watch(chat)
    said = event(memory, "clocks")
    media = memory.play(said.id)
    assert (media.type, media.start) == ("video/mp4", pytest.approx(said.start - SECONDS_BEFORE))
    assert media.start + seconds(media) == pytest.approx(said.end + SECONDS_AFTER, abs=0.05)
    assert memory.play(event(memory, "My name").id).start == 0
    fact = next(hit for hit in memory.search("clocks") if not hit.sense)
    assert memory.play(fact.id) == media


def test_every_hit_and_sighting_has_a_thumbnail_of_its_moment(memory, chat):
    memory.watch(chat)
    hits = {hit.id: hit.start for hit in memory.timeline()}
    hits |= {-sample.id: sample.start for person in memory.people() for sample in memory.samples(person.id)}
    assert min(hits) < 0
    for hit, start in hits.items():
        assert colour(memory.thumbnail(hit)) == ("green" if 3 <= start < 6 else "red")
        assert memory.play(hit).start == pytest.approx(max(0, start - SECONDS_BEFORE))


def test_a_long_moment_is_cut_and_sound_alone_has_no_thumbnail(memory, tmp_path):
    (tmp_path / "talk.srt").write_text("1\n00:00:02,000 --> 00:00:50,000\nA long speech.\n")
    memory.watch(recording(tmp_path / "talk.wav", scripted.NARRATOR, seconds=60), senses="speech")
    hit = event(memory, "A long speech")
    media = memory.play(hit.id)
    assert (media.type, seconds(media)) == ("audio/mp4", pytest.approx(LONGEST_SECONDS, abs=0.05))
    assert memory.thumbnail(hit.id) is None


def test_a_photo_is_shown_upright_as_a_jpeg(memory, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(portrait("red, red", 0)).save(tmp_path / "a.webp", exif=exif)
    memory.watch(tmp_path / "a.webp")
    hit = memory.timeline()[0]
    assert memory.play(hit.id).data.startswith(b"\xff\xd8")
    assert to_picture(memory.play(hit.id).data).shape == (640, 240, 3)
    assert to_picture(memory.thumbnail(hit.id).data).shape == (THUMBNAIL_SIDE, 120, 3)


def test_a_label_is_never_read_as_a_path(memory, chat):
    memory.watch(chat)
    memory.remember([{"text": "Look at this.", "source": str(chat)}])
    note = event(memory, "Look at this")
    assert (note.source, memory.play(note.id), memory.thumbnail(note.id)) == (str(chat), None, None)


def overwrite(path):
    """The same size and date, and one byte that differs."""
    data, status = bytearray(path.read_bytes()), path.stat()
    data[len(data) // 2] ^= 1
    path.write_bytes(data)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (os.unlink, "moved or deleted"),
        (overwrite, "has changed"),
        (lambda path: os.truncate(path, 100), "has changed"),
        (lambda path: path.unlink() or path.mkdir(), "not an ordinary file"),
    ],
)
def test_only_the_file_that_was_watched_is_played(memory, chat, spoil, reason):
    memory.watch(chat, senses="speech")
    hit = event(memory, "clocks")
    assert memory.play(hit.id).type == "video/mp4"
    spoil(chat)
    for show in memory.play, memory.thumbnail:
        with pytest.raises(InputError, match=f"chat.mp4: .*{reason}"):
            show(hit.id)


def test_a_file_may_grow_and_its_name_need_not_be_unicode(memory, tmp_path):
    path = film(tmp_path / "a.ts", (scripted.NORA_BEES, "red"))
    path = path.rename(tmp_path / os.fsdecode(b"caf\xe9.ts"))
    memory.watch(path, senses="speech")
    before = memory.play(event(memory, "bees").id)
    path.write_bytes(path.read_bytes() * 2)
    after = memory.play(event(memory, "bees").id)
    assert (after.type, after.start, seconds(after)) == ("video/mp4", before.start, seconds(before))


def test_without_the_recording_what_the_memory_holds_is_shown(memory, chat):
    memory.watch(chat)
    chat.unlink()
    said = event(memory, "clocks")
    scene = next(hit for hit in memory.timeline() if hit.sense == "scene" and hit.start >= 3)
    assert scripted._line(to_sound(memory.play(said.id).data))[1] == said.text
    assert colour(memory.play(scene.id)) == colour(memory.thumbnail(said.id)) == "green"


def test_what_was_forgotten_plays_neither_by_its_id_nor_beside_another_moment(memory, tmp_path):
    cues = "".join(f"{n}\n00:00:0{n},500 --> 00:00:0{n + 1},500\nLine {n}.\n\n" for n in (1, 3, 5))
    (tmp_path / "a.srt").write_text(cues)
    memory.watch(stopwatch(tmp_path / "a.mp4", 8), senses="speech")
    kept, gone = event(memory, "Line 1"), event(memory, "Line 3")
    memory.forget(id=gone.id)
    with pytest.raises(UsageError):
        memory.play(gone.id)
    frames, heard = played(memory.play(kept.id))
    assert set(heard) - {0} == {1, 2, 3, 5}
    assert not [shown for _, shown in frames if shown and 3.5 < shown < 4.45]


def test_a_photo_of_someone_who_was_forgotten_is_not_shown_for_another(memory, tmp_path):
    memory.watch(photo(tmp_path / "two.jpg", "red, green"), senses="faces")
    kept, gone = memory.people()
    memory.forget(person=gone.id)
    assert to_picture(memory.play(-memory.samples(kept.id)[0].id).data).shape == (FACE_CROP, FACE_CROP, 3)


@pytest.mark.parametrize("hit", [0, 7, -7, 10**30])
def test_an_unknown_id_is_refused(memory, hit):
    for call in memory.play, memory.thumbnail, memory.sample, memory.history:
        with pytest.raises(UsageError, match=str(hit)):
            call(hit)


@pytest.fixture
def door(memory, chat, monkeypatch):
    """Live clips of 2 s from 10 s on, under a label that is also a path, with an event in the one from 14 s."""
    store, kept, files = memory._store, {}, {}
    monkeypatch.setattr(store.kept, "file", kept.get)
    source = store.sources.add(str(chat), "stream", 0)
    for number, since in enumerate(range(10, 22, 2)):
        clip = store.sources.put_clip(source, number, since, since + 2)
        kept[clip] = files[since] = stopwatch(chat.with_name(f"{clip}.mp4"), 2, since=since)
        if since == 14:
            hit = store.memories.add_event(clip, Event("speech", "Hello.", 14.3, 15.5), 14.3)
    return hit, files


def test_a_live_moment_spans_the_clips_that_are_kept(memory, door):
    hit, files = door
    files[16].unlink()
    media = memory.play(hit)
    frames, heard = played(media)
    assert (media.start, seconds(media)) == pytest.approx((12.8, 5.7), abs=0.05)
    assert heard == pytest.approx({second: second for second in (13, 14, 15, 18)}, abs=0.003)
    assert [time for time, shown in frames if shown != pytest.approx(time)] == pytest.approx([16])
    assert 14.3 <= time_shown(to_picture(memory.thumbnail(hit).data)) <= 15.5


def test_neighbours_do_not_stand_in_for_a_live_clip_that_is_gone(memory, door):
    hit, files = door
    files[14].unlink()
    with pytest.raises(InputError, match="no longer kept"):
        memory.play(hit)
