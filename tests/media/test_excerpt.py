import io
from contextlib import closing

import av
import numpy as np
import pytest
from av.video.reformatter import ColorTrc

from seenit.media.canvas import Canvas
from seenit.media.excerpt import LONGEST_SIDE, Segment, excerpt, still
from seenit.media.recording import Recording
from seenit.media.tracks import Track
from seenit.sources.files import TRANSCRIPT_SUFFIXES
from tests.media.test_recording import marked, write
from tests.stopwatch import beeps, played, stopwatch, time_shown

FILES = {
    "plain.mp4": {},
    "late.mp4": {"first_timestamp": 10},
    "fragments.mp4": {"muxer": {"movflags": "frag_keyframe+empty_moov"}},
    "surround.mkv": {"audio": "ac3", "layout": "5.1"},
    "no-index.mkv": {"audio": "libopus", "muxer": {"live": "1"}},
    "late-sound.mkv": {"audio": "flac", "sound_from": 9},
    "variable.mkv": {"keep": lambda number: number % 7 < 2 and not 190 < number < 230},
    "broadcast.ts": {"first_timestamp": 5000, "audio": "mp2"},
    "old.mpg": {"video": "mpeg2video", "audio": "mp2"},
    "old.avi": {"video": "mpeg4", "audio": "libmp3lame"},
    "flash.flv": {},
    "odd.nut": {"video": "ffv1", "audio": "pcm_s16le", "size": (195, 63)},
    "silent.mp4": {"audio": None},
    "bare.h264": {"audio": None},
    "sound.mp3": {"video": None, "audio": "libmp3lame"},
    "sound.aac": {"video": None},
    "sound.ogg": {"video": None, "audio": "libopus"},
    "sound.flac": {"video": None, "audio": "flac"},
    "sound.wav": {"video": None, "audio": "pcm_s16le"},
}


def whole(path):
    recording = Recording(path)
    *_, last = recording.clips(with_frames=False)
    return [Segment(path, 0, last.end, -recording.first_timestamp, last.end)]


def read_through(path):
    """As `played`, by the clock that watching uses."""
    recording, frames, heard = Recording(path), [], {}
    if recording.has_picture:
        with closing(Track(path, recording.video)) as track:
            frames = [(time, time_shown(frame.to_ndarray(format="rgb24"))) for time, frame in track.frames()]
    if recording.has_sound:
        with closing(Track(path, recording.audio)) as track:
            timed = list(track.frames())
        rate, mono = timed[0][1].sample_rate, av.AudioResampler("s16", "mono")
        sound = np.concatenate([part.to_ndarray()[0] for _, frame in timed for part in mono.resample(frame)]) / 32768
        times = np.concatenate([time + np.arange(frame.samples) / rate for time, frame in timed])
        heard = {second: times[round(time * rate)] for second, time in beeps(sound, rate).items()}
    return frames, heard


def assert_in_step(path, start, end):
    media = excerpt(whole(path), start, end)
    (frames, heard), (all_frames, all_heard) = played(media), read_through(path)
    assert media.start == start
    assert media.type == ("video/mp4" if all_frames else "audio/mp4")
    opening = [(start, shown) for time, shown in all_frames if time <= start][-1:]
    expected = opening + [(time, shown) for time, shown in all_frames if start + 0.03 < time < end]
    assert np.array(frames) == pytest.approx(np.array(expected), abs=0.002)
    assert heard == pytest.approx({s: time for s, time in all_heard.items() if start < time < end - 0.2}, abs=0.003)
    assert frames or heard


@pytest.mark.parametrize("name", FILES)
def test_an_excerpt_keeps_the_clock_of_its_source(tmp_path, name):
    path = stopwatch(tmp_path / name, 12, **FILES[name])
    assert_in_step(path, 7.605, 11.61)
    assert_in_step(path, 0.605, 1.61 if name != "late-sound.mkv" else 9.61)


@pytest.mark.parametrize("second_part_at", [0, 900])
def test_a_clock_that_jumps_is_followed_as_watching_follows_it(tmp_path, second_part_at):
    parts = (
        stopwatch(tmp_path / "a.ts", 6, first_timestamp=100, audio=None),
        stopwatch(tmp_path / "b.ts", 6, since=6, first_timestamp=second_part_at, audio=None),
    )
    (path := tmp_path / "joined.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    assert_in_step(path, 4.605, 7.61)
    assert_in_step(path, 8.605, 11.61)


@pytest.mark.parametrize("name", ["plain.mp4", "no-index.mkv", "broadcast.ts", "sound.mp3"])
def test_a_late_moment_is_reached_without_going_through_the_rest(tmp_path, name, monkeypatch):
    segments, read, packets = whole(stopwatch(tmp_path / name, 60, **FILES[name])), [], Track.packets
    monkeypatch.setattr(Track, "packets", lambda track: (read.append(each) or each for each in packets(track)))
    assert set(played(excerpt(segments, 55.5, 57.5))[1]) == {56, 57}
    assert len(read) < 500


def test_frames_that_are_dated_out_of_order_are_all_shown(tmp_path):
    frames, _ = played(excerpt(whole(stopwatch(tmp_path / "a.avi", 6, audio=None)), 2.5, 4.5))
    assert np.diff([shown for _, shown in frames[1:]]) == pytest.approx([1 / 25] * 48)


def test_browsers_can_start_playing_at_once(tmp_path):
    data = excerpt(whole(stopwatch(tmp_path / "a.mkv", 31, size=(1001, 99), video="ffv1")), 0.5, 30.5).data
    assert data.index(b"moov") < data.index(b"mdat")
    with av.open(io.BytesIO(data)) as container:
        video, audio = (stream.codec_context for stream in container.streams)
        assert (video.name, video.pix_fmt, video.width, audio.name) == ("h264", "yuv420p", LONGEST_SIDE, "aac")
        assert [float(s.duration * s.time_base) for s in container.streams] == pytest.approx([30, 30], abs=0.05)


@pytest.mark.parametrize("flip", [False, True])
@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_excerpts_and_stills_are_upright(tmp_path, rotation, flip):
    segments = whole(write(tmp_path / "a.mp4", rotation=rotation, flip=flip))
    expected = np.rot90(marked(), rotation // 90)[:, :: -1 if flip else 1]
    with av.open(io.BytesIO(excerpt(segments, 3, 4).data)) as container:
        frame = next(container.decode(video=0))
    assert frame.rotation == 0
    for picture in frame.to_ndarray(format="rgb24"), still(segments, 3, 4, 320):
        assert np.abs(picture.astype(int) - expected).mean() < 3


@pytest.mark.parametrize("name", ["plain.mp4", "broadcast.ts", "old.avi"])
@pytest.mark.parametrize(("start", "end"), [(3, 5), (4.5, 5.5), (0, 0.5)])
def test_a_still_is_from_within_its_moment(tmp_path, name, start, end):
    assert start <= time_shown(still(whole(stopwatch(tmp_path / name, 6, **FILES[name])), start, end, 320)) < end


@pytest.mark.parametrize(("transfer", "white"), [(ColorTrc.SMPTE2084, 0.58), (ColorTrc.ARIB_STD_B67, 0.75)])
def test_hdr_white_is_bright_and_wide_pixels_become_square(transfer, white):
    frame = av.VideoFrame.from_ndarray(np.full((64, 64, 3), round(255 * white), np.uint8), "rgb24")
    frame = frame.reformat(format="yuv420p10le")
    frame.color_trc = transfer
    picture = Canvas(frame, 2, 320).picture(frame)
    assert picture.shape == (64, 128, 3)
    assert 205 < picture.min() <= picture.max() < 225


def test_every_public_recording_plays(data):
    paths = [path for path in (data / "containers").iterdir() if path.suffix not in TRANSCRIPT_SUFFIXES]
    assert len(paths) > 20
    for path in paths:
        (segment,) = whole(path)
        media = excerpt([segment], segment.end / 2, segment.end / 2 + 0.5)
        with av.open(io.BytesIO(media.data)) as container:
            kinds = {type(frame) for frame in container.decode()}
        assert (av.VideoFrame in kinds) == segment.recording.has_picture, path
        assert (av.AudioFrame in kinds) == segment.recording.has_sound, path


def test_segments_of_any_shape_join_and_a_gap_stays_a_gap(tmp_path):
    shapes = {10: {"video": None}, 12: {}, 14: {"size": (384, 32)}, 18: {"audio": None}}
    segments = [
        Segment(stopwatch(tmp_path / f"{since}.mp4", 2, since=since, **shape), since, since + 2, since, 2)
        for since, shape in shapes.items()
    ]
    media = excerpt(segments, 8, 25)
    frames, heard = played(media)
    assert media.start == 10
    assert heard == pytest.approx({second: second for second in range(10, 16)}, abs=0.003)
    assert [time for time, shown in frames if shown is None] == [10, 16]
    assert [shown for _, shown in frames if shown] == pytest.approx([time for time, shown in frames if shown])
    assert len(frames) == 2 + 6 * 25


def test_lead_in_frames_stay_hidden(tmp_path):
    path = stopwatch(tmp_path / "a.mp4", 3, since=9, first_timestamp=-1)
    frames, heard = played(excerpt([Segment(path, 10, 12, 10, 2)], 9, 13))
    assert np.array(frames) == pytest.approx(np.repeat(10 + np.arange(50)[:, None] / 25, 2, 1))
    assert heard[11] == pytest.approx(11, abs=0.003)
