import numpy as np
import pytest
from PIL import Image

from seenit.errors import InputError
from seenit.media.raw import as_picture, as_sound

RGB = np.random.default_rng(0).integers(0, 256, (6, 8, 3), np.uint8)
PCM = (np.sin(np.arange(100)) * 20_000).astype(np.int16)
WAVE = PCM / 32768


@pytest.mark.parametrize(
    "frame",
    [
        RGB,
        RGB / 255,
        (RGB / 255).astype(np.float16),
        np.dstack([RGB, np.zeros((6, 8), np.uint8)]),
        RGB[..., ::-1].copy()[..., ::-1],
        np.asfortranarray(RGB),
        Image.fromarray(RGB),
    ],
)
def test_every_form_of_a_frame_gives_the_same_picture_of_its_own(frame):
    picture = as_picture(frame)
    assert np.array_equal(picture, RGB)
    assert picture.dtype == np.uint8
    assert picture.flags.c_contiguous
    assert not np.shares_memory(picture, frame)


@pytest.mark.parametrize("frame", [RGB[..., 0], RGB[..., :1], Image.fromarray(RGB[..., 0])])
def test_grey_fills_all_three_colours(frame):
    assert np.array_equal(as_picture(frame), RGB[..., [0, 0, 0]])


@pytest.mark.parametrize(
    ("frame", "said"),
    [
        (RGB.transpose(2, 0, 1), r"not uint8 of shape \(3, 6, 8\)"),
        (RGB.astype(np.uint16), "not uint16"),
        (RGB[:0], "shape"),
        (RGB.astype(float), "run from"),
        (RGB * np.nan, "nan"),
        (None, "not NoneType"),
        ([[1], [1, 2]], "a frame must be"),
        (np.broadcast_to(np.uint8(0), (20_000, 20_000, 3)), "over the limit"),
    ],
)
def test_what_is_no_frame_is_refused_with_the_reason(frame, said):
    with pytest.raises(InputError, match=said):
        as_picture(frame)


@pytest.mark.parametrize(
    "audio",
    [
        WAVE,
        WAVE.astype(np.float32),
        WAVE.tolist(),
        PCM,
        PCM.astype(">i2"),
        PCM.astype(np.int32) << 16,
        (WAVE * 128 + 128).round().astype(np.uint8),
        PCM.tobytes(),
        memoryview(PCM.tobytes()),
        PCM[:, None],
        np.stack([PCM, PCM]),
        np.stack([WAVE * 1.5, WAVE * 0.5], axis=1),
    ],
)
def test_every_form_of_audio_gives_the_same_sound_of_its_own(audio):
    sound = as_sound(audio)
    assert sound.dtype == np.float32
    assert sound == pytest.approx(WAVE, abs=0.005)
    assert not np.shares_memory(sound, audio)


def test_an_empty_buffer_is_no_sound():
    assert as_sound(b"").shape == as_sound(np.zeros((0, 2), np.int16)).shape == (0,)


@pytest.mark.parametrize(
    ("audio", "said"),
    [
        (PCM.astype(np.float32), "reach 19999"),
        (np.r_[WAVE, np.nan], "nan"),
        (PCM.astype(np.int64), "not int64"),
        (b"abc", "whole samples"),
        (RGB, "shape"),
        ("hello", "not str"),
    ],
)
def test_what_is_no_audio_is_refused_with_the_reason(audio, said):
    with pytest.raises(InputError, match=said):
        as_sound(audio)
