from fractions import Fraction

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image

from seenit import InputError
from seenit.arrays import SAMPLE_RATE
from seenit.media import sound
from seenit.media.photo import open_photo
from seenit.media.pictures import GLIMPSE_PIXELS
from seenit.media.recording import Recording
from tests.filming import film


def clips(path, with_frames=True, with_glimpses=False):
    return list(Recording(path).clips(with_frames=with_frames, with_glimpses=with_glimpses))


def marked():
    """Wider than high, and bright only at the top left."""
    picture = np.zeros((64, 128, 3), np.uint8)
    picture[:32, :32] = 255
    return picture


def write(path, *, rotation=0, flip=False, picture_from=0, sound_from=None, options=None):
    with av.open(str(path), "w", options=options) as container:
        video = container.add_stream("libx264", 10, width=128, height=64)
        video.set_display_rotation(rotation, hflip=flip)
        audio = None if sound_from is None else container.add_stream("flac", SAMPLE_RATE, layout="mono")
        for number in range(80):
            frame = av.VideoFrame.from_ndarray(marked(), "rgb24")
            frame.pts, frame.time_base = picture_from * 10 + number, Fraction(1, 10)
            container.mux(video.encode(frame))
        container.mux(video.encode())
        if audio:
            tone = av.AudioFrame.from_ndarray(np.full((1, SAMPLE_RATE), 9000, np.int16), format="s16", layout="mono")
            tone.sample_rate, tone.pts = SAMPLE_RATE, sound_from * SAMPLE_RATE
            container.mux([*audio.encode(tone), *audio.encode()])
    return path


@pytest.mark.parametrize("flip", [False, True])
@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_frames_come_upright(tmp_path, rotation, flip):
    (clip,) = clips(write(tmp_path / "a.mp4", rotation=rotation, flip=flip), with_glimpses=True)
    expected = np.rot90(marked(), rotation // 90)[:, :: -1 if flip else 1]
    assert np.abs(clip.frames[0].picture().astype(int) - expected).mean() < 3
    assert all(np.array_equal(glimpse.grey > 128, expected[..., 0] > 128) for glimpse in clip.glimpses)


@pytest.mark.parametrize("pixels", ["yuv420p", "yuv420p10le", "bgr0"])
def test_glimpses_are_small_and_few_and_kept_only_on_request(tmp_path, pixels):
    with av.open(str(path := tmp_path / "a.mkv"), "w") as container:
        video = container.add_stream("ffv1", 60, width=1002, height=501, pix_fmt=pixels)
        for _ in range(24):
            container.mux(video.encode(av.VideoFrame.from_ndarray(marked(), "rgb24")))
        container.mux(video.encode())
    (clip,), (plain,) = clips(path, with_glimpses=True), clips(path)
    assert [glimpse.time for glimpse in clip.glimpses] == pytest.approx(np.arange(12) / 30, abs=0.001)
    grey = clip.glimpses[0].grey
    assert grey.nbytes == pytest.approx(GLIMPSE_PIXELS, rel=0.01)
    assert (grey[:100, :100] > 200).all()
    assert (grey[110:] < 50).all()
    assert ([frame.time for frame in plain.frames], plain.glimpses) == ([frame.time for frame in clip.frames], [])


def test_times_count_from_the_start_of_the_file_and_late_sound_stays_late(tmp_path):
    (clip,) = clips(write(tmp_path / "a.mkv", picture_from=30, sound_from=33))
    assert (clip.start, clip.end) == pytest.approx((0, 8), abs=0.01)
    assert [frame.time for frame in clip.frames] == pytest.approx(np.arange(40) / 5, abs=0.01)
    assert np.flatnonzero(clip.sound)[[0, -1]] / SAMPLE_RATE == pytest.approx([3, 4], abs=0.01)


def test_clips_are_cut_in_pauses_and_in_the_same_places_without_frames(tmp_path):
    path = film(tmp_path / "a.mp4", *[(0, "red")] * 10, seconds=7)
    spans = [(clip.start, clip.end) for clip in clips(path)]
    assert [end for _, end in spans] == pytest.approx([28, 56, 70], abs=0.3)
    assert spans == [(clip.start, clip.end) for clip in clips(path, with_frames=False)]


@given(st.lists(st.integers(1, 50 * SAMPLE_RATE), max_size=4))
def test_cutting_loses_no_sound_and_keeps_to_the_window(sizes):
    pieces = [np.full(size, index, np.float32) for index, size in enumerate(sizes)]
    cut = list(sound.cut_at_pauses(iter(pieces)))
    assert np.array_equal(np.concatenate([[], *cut]), np.concatenate([[], *pieces]))
    assert all(len(clip) <= sound.CLIP_SECONDS * SAMPLE_RATE for clip in cut[:-1])


@pytest.mark.parametrize(("name", "options"), [("a.mp4", {"movflags": "faststart"}), ("a.mkv", None)])
def test_a_cut_off_file_gives_what_it_has_and_then_says_so(tmp_path, name, options):
    path = write(tmp_path / name, options=options)
    path.write_bytes(path.read_bytes()[:-600])
    reading = Recording(path).clips(with_frames=True)
    assert next(reading).frames
    with pytest.raises(InputError, match=r"cut off at 0:0\d of 0:08"):
        next(reading)


def test_a_playlist_is_not_followed_to_other_files(tmp_path):
    write(tmp_path / "private.mp4")
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile private.mp4\n")
    with pytest.raises(InputError, match="not a recording"):
        Recording(tmp_path / "list.mp4")


def test_a_photo_follows_its_orientation_and_date(tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    tags = exif.get_ifd(ExifTags.IFD.Exif)
    tags.update({ExifTags.Base.DateTimeOriginal: "2020:01:01 02:00:00", ExifTags.Base.OffsetTimeOriginal: "+02:00"})
    Image.fromarray(marked()).save(tmp_path / "a.jpg", exif=exif)
    photo = open_photo(tmp_path / "a.jpg")
    assert (
        np.abs(next(photo.clips(with_frames=True)).frames[0].picture().astype(int) - np.rot90(marked(), -1)).mean() < 3
    )
    assert photo.recorded_at == 1_577_836_800


def test_awkward_containers_decode_to_their_real_length(data):
    lengths = {
        path.name: clips(path)[-1].end
        for path in (data / "containers").iterdir()
        if path.suffix not in (".srt", ".vtt", ".ssa")
    }
    assert all(0 < length < 13 for length in lengths.values())
    assert lengths["sample_fragmented.mp4"] == pytest.approx(1.07, abs=0.05)
    assert lengths["bbb_800x640_768kbps_30fps_avc_2b_firstpts_10_sec.mp4"] == pytest.approx(4, abs=0.05)
    assert lengths["sample_shorter_audio.mp4"] == pytest.approx(1.2, abs=0.05)


def test_a_tag_that_is_not_utf8_does_no_harm(tmp_path):
    path = write(tmp_path / "a.mp4")
    path.write_bytes(path.read_bytes().replace(b"Lavf", b"L\xe4vf"))
    assert clips(path)[0].end == pytest.approx(8)
