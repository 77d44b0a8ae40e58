from seenit.sources import files
from seenit.sources.files import File


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("x")


def test_a_folder_is_taken_in_natural_order_without_its_strays(tmp_path):
    touch(tmp_path, "10.mp4", "2.MP4", "notes.txt", "._2.mp4", "day two/a.jpg")
    found, skipped = files.find([tmp_path])
    assert [file.path.name for file in found] == ["2.MP4", "10.mp4", "a.jpg"]
    assert skipped == 1


def test_subtitles_go_with_their_video_and_are_no_source_of_their_own(tmp_path):
    touch(tmp_path, "a [1].mp4", "a [1].en.srt", "b.mkv", "b.vtt", "c.srt")
    with_subtitles = File(tmp_path / "a [1].mp4", (tmp_path / "a [1].en.srt",))
    assert files.find([tmp_path])[0] == [
        with_subtitles,
        File(tmp_path / "b.mkv", (tmp_path / "b.vtt",)),
        File(tmp_path / "c.srt"),
    ]
    assert files.find([tmp_path / "a [1].mp4"])[0] == [with_subtitles]
    assert files.find([tmp_path / "b.vtt"])[0] == [File(tmp_path / "b.vtt")]


def test_one_changed_byte_changes_the_fingerprint(tmp_path):
    content = bytearray(300_000)
    (path := tmp_path / "a").write_bytes(content)
    before = files.fingerprint(path, len(content))
    content[123_456] = 1
    path.write_bytes(content)
    assert files.fingerprint(path, len(content)) != before


def test_a_memory_in_a_folder_does_not_watch_its_own_copies(tmp_path):
    for name in ("home.db", "home.db-clips/1.mp4", "home.db-uploads/ab/talk.mp4", "funny-clips/cat.mp4"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert [file.path.name for file in files.find([tmp_path])[0]] == ["cat.mp4"]
