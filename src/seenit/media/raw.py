"""Frames and sound as a program holds them, turned into arrays of our own. The caller may reuse its buffer at once."""

import cv2
import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from seenit.arrays import Picture, Sound
from seenit.errors import InputError
from seenit.media.clips import MAX_PIXELS

MOST_CHANNELS = 32
# Filters and resamplers overshoot full scale a little. Floats at the scale of integers pass it by far.
_LOUDEST, _BRIGHTEST = 2.0, 1.05
_TO_RGB = {1: cv2.COLOR_GRAY2RGB, 4: cv2.COLOR_RGBA2RGB}
_FULL_SCALE = {("i", 2): 2**15, ("i", 4): 2**31, ("u", 1): 2**7}
_A_FRAME = "a frame must be rows by columns of grey, RGB or RGBA, as uint8 or as floats from 0 to 1"
_AUDIO = (
    "audio must be samples, or samples by channels, as floats from -1 to 1, int16, int32, uint8 or 16-bit PCM bytes"
)


def as_picture(frame: ArrayLike | Image.Image) -> Picture:
    """Alpha is dropped, since cameras often leave it at zero."""
    if isinstance(frame, Image.Image):
        _check_pixels(*frame.size)
        frame = frame.convert("RGB")
    pixels = _array(frame, _A_FRAME)
    channels = 1 if pixels.ndim == 2 else pixels.shape[2] if pixels.ndim == 3 else 0
    if channels not in (1, 3, 4) or not pixels.size or not (pixels.dtype == np.uint8 or pixels.dtype.kind == "f"):
        raise InputError(f"{_A_FRAME}, not {_described(pixels)}")
    _check_pixels(*pixels.shape[:2])
    if pixels.dtype.kind == "f":
        least, most = pixels.min(), pixels.max()
        if not 1 - _BRIGHTEST <= least <= most <= _BRIGHTEST:
            raise InputError(f"{_A_FRAME}, and these floats run from {least:g} to {most:g}")
        pixels = (pixels.clip(0, 1) * 255 + 0.5).astype(np.uint8)
    return np.array(pixels, order="C") if channels == 3 else np.asarray(cv2.cvtColor(pixels, _TO_RGB[channels]))


def as_sound(audio: ArrayLike | bytes | bytearray | memoryview) -> Sound:
    """Mono, at the rate that it came at. Channels lie along the shorter axis."""
    if isinstance(audio, bytes | bytearray) or (isinstance(audio, memoryview) and audio.itemsize == 1):
        if len(data := bytes(audio)) % 2:
            raise InputError(f"{_AUDIO}, and {len(data):,} bytes are not whole samples")
        audio = np.frombuffer(data, "<i2")
    samples = _array(audio, _AUDIO)
    kind = samples.dtype.kind
    scale = 1 if kind == "f" else _FULL_SCALE.get((kind, samples.itemsize))
    if not scale or not (samples.ndim == 1 or (samples.ndim == 2 and min(samples.shape) <= MOST_CHANNELS)):
        raise InputError(f"{_AUDIO}, not {_described(samples)}")
    if not samples.size:
        return np.zeros(0, np.float32)
    if kind == "f" and not (peak := np.abs(samples).max()) <= _LOUDEST:
        raise InputError(f"{_AUDIO}, and these floats reach {peak:g}")
    first, *others = np.atleast_2d(samples.T if len(samples) >= samples.shape[-1] else samples)
    sound = first.astype(np.float32)
    for channel in others:  # Many times as fast as a mean over a short last axis.
        sound += channel
    sound /= scale * (1 + len(others))
    if kind == "u":
        sound -= 1
    return sound.clip(-1, 1, out=sound)


def _array(value: object, wanted: str) -> np.ndarray:
    try:
        return np.asarray(value)
    except (TypeError, ValueError, RuntimeError) as error:  # Ragged lists, or a tensor on a GPU.
        raise InputError(f"{wanted} ({error})") from error


def _check_pixels(one_side: int, other_side: int) -> None:
    if one_side * other_side > MAX_PIXELS:
        raise InputError(f"this frame is over the limit of {MAX_PIXELS:,} pixels")


def _described(array: np.ndarray) -> str:
    return f"{array.dtype} of shape {array.shape}" if array.ndim else type(array.item()).__name__
