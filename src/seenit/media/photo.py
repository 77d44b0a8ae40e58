"""A photo, read as a recording of one frame."""

import warnings
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np
from pi_heif import register_heif_opener
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from seenit.errors import InputError
from seenit.media.clips import LONGEST_SIDE, MAX_PIXELS, Clip, Frame, shrink

register_heif_opener()
_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP", "GIF", "PPM")


class Photo:
    kind = "photo"
    has_sound = damaged = False
    has_picture = True
    first_timestamp = seconds = 0.0

    def __init__(self, image: Image.Image, longest: int) -> None:
        self.recorded_at = _taken_at(image)
        image.draft("RGB", (longest, longest))
        upright = ImageOps.exif_transpose(image).convert("RGBA")
        on_white = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright)
        self.picture = shrink(np.asarray(on_white.convert("RGB")), longest)

    def clips(self, *, with_frames: bool, with_glimpses: bool = False) -> Iterator[Clip]:
        yield Clip(0, 0, 0, frames=[Frame(0, partial(shrink, self.picture))])


def open_photo(path: Path | BinaryIO, longest: int = LONGEST_SIDE) -> Photo | None:
    """None if the file is not a still picture."""
    try:
        with (
            warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning),
            Image.open(path, formats=_FORMATS) as image,
        ):
            moving = image.format in ("GIF", "PNG") and getattr(image, "is_animated", False)
            return None if moving else Photo(image, longest)
    except UnidentifiedImageError:
        return None
    except Image.DecompressionBombError as error:
        raise InputError(f"its picture is over the limit of {MAX_PIXELS:,} pixels") from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise InputError(f"this photo is cut off or damaged ({error})") from error


def _taken_at(image: Image.Image) -> float | None:
    tags = image.getexif().get_ifd(ExifTags.IFD.Exif)
    try:
        stated = tags[ExifTags.Base.DateTimeOriginal].replace(":", "-", 2)
        return datetime.fromisoformat(stated + tags.get(ExifTags.Base.OffsetTimeOriginal, "")).timestamp()
    except (KeyError, TypeError, ValueError, OSError):
        return None
