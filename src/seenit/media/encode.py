"""Raw samples as the memory keeps them, clips as a server is sent them, and whole recordings for the demo."""

import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import av
import numpy as np
from PIL import Image

from seenit.arrays import SAMPLE_RATE, Picture, Sound


def to_jpeg(picture: Picture) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(picture).save(buffer, "JPEG", quality=88)
    return buffer.getvalue()


def to_picture(image: bytes) -> Picture:
    return np.asarray(Image.open(io.BytesIO(image)).convert("RGB"))


def to_opus(sound: Sound) -> bytes:
    return _encoded(sound, "ogg", "libopus", bit_rate=32_000)


def to_wav(sound: Sound) -> bytes:
    return _encoded(sound, "wav", "pcm_s16le")


def to_mp3(sound: Sound) -> bytes:
    return _encoded(sound, "mp3", "libmp3lame", bit_rate=32_000)


def to_mp4(pictures: Iterable[Picture], rate: int, sound: Sound | None) -> bytes:
    buffer = io.BytesIO()
    with av.open(buffer, "w", format="mp4") as container:
        _mux_video(container, pictures, rate, sound)
    return buffer.getvalue()


def to_sound(audio: bytes) -> Sound:
    with av.open(io.BytesIO(audio), "r") as container:
        return _joined(container.decode(audio=0))


def resampled(sound: Sound, rate: int) -> Sound:
    return _joined([audio_frame(sound, rate)])


def write_video(path: Path, pictures: Iterable[Picture], rate: int, sound: Sound | None) -> None:
    with av.open(str(path), "w") as container:
        _mux_video(container, pictures, rate, sound)


def _mux_video(container: Any, pictures: Iterable[Picture], rate: int, sound: Sound | None) -> None:
    video = container.add_stream("libx264", rate, options={"preset": "veryfast", "crf": "20"})
    audio = None if sound is None else container.add_stream("aac", SAMPLE_RATE, layout="mono")
    for number, picture in enumerate(pictures):
        if number == 0:
            # H.264 takes only even sides. Each frame is scaled to these.
            video.codec_context.height, video.codec_context.width = (side + side % 2 for side in picture.shape[:2])
        container.mux(video.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
    container.mux(video.encode(None))
    if sound is not None:
        mux_sound(container, audio, sound)


def _encoded(sound: Sound, container_format: str, codec: str, **settings: Any) -> bytes:
    buffer = io.BytesIO()
    with av.open(buffer, "w", format=container_format) as container:
        mux_sound(container, container.add_stream(codec, SAMPLE_RATE, layout="mono", **settings), sound)
    return buffer.getvalue()


def mux_sound(container: Any, stream: Any, sound: Sound) -> None:
    container.mux([*stream.encode(audio_frame(sound, SAMPLE_RATE)), *stream.encode(None)])


def audio_frame(sound: Sound, rate: int) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(sound[None]), format="flt", layout="mono")
    frame.sample_rate, frame.pts = rate, 0
    return frame


def _joined(frames: Iterable[av.AudioFrame]) -> Sound:
    resampler = av.AudioResampler(format="flt", layout="mono", rate=SAMPLE_RATE)
    pieces = [piece.to_ndarray()[0] for frame in [*frames, None] for piece in resampler.resample(frame)]
    return np.concatenate(pieces, dtype=np.float32)
