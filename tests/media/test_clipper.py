import io
from itertools import pairwise

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seenit.arrays import SAMPLE_RATE
from seenit.media.clipper import LONGEST_SECONDS, Clipper
from seenit.media.encode import to_sound, write_video
from seenit.media.feeds import Feed
from seenit.media.pieces import Heard, Packer
from seenit.media.tracks import open_file

NOW = 1_800_000_000.0


def cut(pieces):
    clipper = Clipper()
    return [take for piece in pieces for take in clipper.add(piece)] + clipper.flush()


def tone(seconds):
    return (0.4 * np.sin(np.arange(round(seconds * SAMPLE_RATE)) * 0.2)).astype(np.float32)


def shade(time):
    """A picture whose brightness tells its time."""
    return np.full((48, 64, 3), round(10 * time), np.uint8)


def shown(take):
    """Each frame's time by the clip's clock, and by its brightness."""
    with av.open(io.BytesIO(take.mp4)) as container:
        return [(take.at - NOW + f.time, f.to_ndarray(format="rgb24").mean() / 10) for f in container.decode(video=0)]


def test_clips_end_at_pauses():
    sound = np.concatenate([tone(5.5), np.zeros(SAMPLE_RATE // 2, np.float32), tone(6)])
    first, second = cut(Heard(NOW + n / 50, part) for n, part in enumerate(np.split(sound, 600)))
    assert 5.5 < first.seconds < 6
    assert second.at == pytest.approx(NOW + first.seconds, abs=1e-3)


@settings(max_examples=15)
@given(st.lists(st.tuples(st.floats(0.01, 9), st.sampled_from([0, 0, 0.03, -0.05, 0.6, 2, 40, -60])), max_size=5))
def test_all_sound_is_kept_in_short_clips_however_it_is_stamped(chunks):
    pieces, at = [], NOW
    for seconds, jump in chunks:
        pieces.append(Heard(at + jump, tone(seconds)))
        at = pieces[-1].end
    takes = cut(pieces)
    assert all(0 < take.seconds <= LONGEST_SECONDS for take in takes)
    energy = sum(np.square(to_sound(take.mp4)).sum() for take in takes if take.has_sound)
    assert energy / 0.08 / SAMPLE_RATE == pytest.approx(sum(seconds for seconds, _ in chunks), rel=0.05, abs=0.05)


@pytest.mark.parametrize("suffix", ["mp4", "ts", "flv"])
def test_copied_frames_are_each_shown_once_at_their_time_though_the_keyframe_is_long_past(tmp_path, suffix):
    write_video(tmp_path / "long.mov", (shade(n / 10) for n in range(200)), 10, tone(20))
    with av.open(tmp_path / "long.mov") as source, av.open(file := tmp_path / f"long.{suffix}", "w") as copy:
        streams = [copy.add_stream_from_template(stream) for stream in source.streams]
        for packet in filter(bytes, source.demux()):
            packet.stream = streams[packet.stream.index]
            copy.mux(packet)
    takes = cut(Feed(open_file(file), NOW).pieces())
    # The frame that is showing at a cut opens the next clip too.
    frames = [
        each for take in takes for each in shown(take)[take is not takes[0] :] if each[0] < take.at - NOW + take.seconds
    ]
    assert len(takes) >= 3
    assert np.diff([placed for placed, _ in frames]) == pytest.approx([0.1] * 199, abs=0.002)
    assert max(abs(placed - true) for placed, true in frames) < 0.25


def test_a_picture_alone_may_pause_and_change_its_size():
    packer, times = Packer(), [*np.arange(0, 10, 0.5), *np.arange(20, 24, 0.5)]
    pictures = (shade(time) if time < 22 else shade(time).repeat(2, 0)[:-1] for time in times)
    takes = cut(
        piece for time, picture in zip(times, pictures, strict=True) for piece in packer.pushed(NOW + time, picture)
    )
    assert [round(take.at - NOW) for take in takes] == [0, 8, 20, 22]
    assert [placed for take in takes for placed, _ in shown(take)] == pytest.approx(times, abs=0.01)


def test_a_clip_waits_for_sound_that_comes_after_its_frames():
    packer, pieces = Packer(), []
    for start in (0, 3, 6, 9):
        pieces += [piece for n in range(15) for piece in packer.pushed(NOW + start + n / 5, shade(0))]
        pieces.append(Heard(NOW + start, tone(3)))
    takes = cut(pieces)
    assert all(take.has_sound and take.frames for take in takes)
    assert all(one.at + one.seconds == pytest.approx(two.at, abs=1e-3) for one, two in pairwise(takes))
    assert sum(take.seconds for take in takes) == pytest.approx(12, abs=0.01)
