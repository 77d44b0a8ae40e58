"""A programme for a camera to broadcast: busy television pictures under speech that never stops or repeats."""

import csv
from itertools import cycle, zip_longest
from typing import NamedTuple

import av
import numpy as np

from benchmarks import spoken
from benchmarks.common import STAND_INS
from seenit.arrays import SAMPLE_RATE, excerpt
from seenit.media.encode import to_sound, to_wav

WIDTH, HEIGHT, RATE, KEYFRAME_SECONDS = 1280, 720, 25, 2
READINGS_IN_A_ROW = 4


class Line(NamedTuple):
    text: str
    start: float
    end: float


def programme(bench, seconds):
    """The video, its sound alone, and its lines."""
    lines, sounds = [], []
    for text, sound in _speech(bench):
        start = sum(map(len, sounds)) / SAMPLE_RATE + 0.5
        if start + len(sound) / SAMPLE_RATE > seconds:
            break
        lines.append(Line(text, start, start + len(sound) / SAMPLE_RATE))
        sounds += [spoken.PAUSE, sound]
    sound = np.concatenate(sounds)
    sound = np.pad(sound, (0, (seconds + 2) * SAMPLE_RATE - len(sound)))
    (wav := bench.scratch / "programme.wav").write_bytes(to_wav(sound))
    video = STAND_INS.with_name(f"programme-{seconds}.mp4")
    if not video.exists():
        _film(bench, sound, video.with_suffix(".part.mp4")).rename(video)
    return video, wav, lines


def _speech(bench):
    """The written conversations, which are full of facts, in turn with LibriSpeech's real readers."""
    folder = bench.data / "voices/librispeech"
    with (folder / "labels.tsv").open(encoding="utf-8") as file:
        read = [(row["transcript"], folder / row["file"]) for row in csv.DictReader(file, delimiter="\t")]
    readings = (read[first : first + READINGS_IN_A_ROW] for first in range(0, len(read), READINGS_IN_A_ROW))
    talks = (
        pair
        for conversation in map(spoken.load, ("house", "studio", "unseen"))
        for pair in zip(conversation["recordings"], spoken.record(conversation), strict=True)
    )
    for talk, reading in zip_longest(talks, readings):
        if talk:
            recording, (wav, _, spans) = talk
            sound = to_sound(wav.read_bytes())
            yield from (
                (text, excerpt(sound, *span)) for (_, text), span in zip(recording["turns"], spans, strict=True)
            )
        yield from ((text.lower(), to_sound(path.read_bytes())) for text, path in reading or ())


def _film(bench, sound, path):
    """The pictures are compressed once, and repeated."""
    videos = [
        file for folder in ("conclave", "avobjects") for file in sorted((bench.data / "video" / folder).glob("*.mp4"))
    ]
    with av.open(str(path), "w") as output:
        options = {"preset": "veryfast", "g": str(RATE * KEYFRAME_SECONDS), "sc_threshold": "0", "bf": "0"}
        video = output.add_stream("libx264", RATE, options=options, width=WIDTH, height=HEIGHT)
        audio = output.add_stream("aac", SAMPLE_RATE, layout="mono")
        output.start_encoding()
        packets = []
        for number, frame in enumerate(_frames(videos)):
            scaled = frame.reformat(WIDTH, HEIGHT, "yuv420p")
            scaled.pts, scaled.time_base, scaled.pict_type = number, video.codec_context.time_base, 0
            packets += video.encode(scaled)
        pictures = cycle(packets + video.encode(None))
        for second, part in enumerate(np.split(sound, len(sound) // SAMPLE_RATE)):
            for number, original in zip(range(second * RATE, (second + 1) * RATE), pictures, strict=False):
                packet = av.Packet(bytes(original))
                packet.stream, packet.time_base, packet.is_keyframe = (
                    video,
                    video.codec_context.time_base,
                    original.is_keyframe,
                )
                packet.pts = packet.dts = number
                output.mux(packet)
            samples = av.AudioFrame.from_ndarray(part[None], format="flt", layout="mono")
            samples.sample_rate, samples.pts = SAMPLE_RATE, second * SAMPLE_RATE
            output.mux(audio.encode(samples))
    return path


def _frames(videos):
    for file in videos:
        with av.open(str(file)) as container:
            yield from container.decode(video=0)
