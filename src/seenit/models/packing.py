"""A clip as the parts of a request, in the form and within the size that a provider takes."""

import base64
import json
import math
from dataclasses import replace
from typing import Any

from seenit.arrays import Sound
from seenit.errors import ModelError
from seenit.media.clips import shrink
from seenit.media.encode import to_jpeg, to_mp3, to_mp4, to_wav
from seenit.models.layout import Film, Piece, Still, laid_out, spread
from seenit.models.protocols import Footage
from seenit.models.providers import Provider

Part = dict[str, Any]

# The scale of the frames and the share of them kept. Below half size the ids drawn on them are hard to read.
_SHRINKING = ((1, 1), (0.75, 1), (0.5, 1), (0.5, 0.5), (0.5, 0.25), (0.5, 0.1), (0.25, 0.1))


def packed(footage: Footage, provider: Provider, most_bytes: int) -> list[Part]:
    for scale, share in _SHRINKING:
        kept = spread(footage.frames, math.ceil(share * len(footage.frames)))
        frames = [(offset, shrink(picture, round(scale * max(picture.shape[:2])))) for offset, picture in kept]
        parts = [_part(piece, provider, scale < 1) for piece in laid_out(replace(footage, frames=frames), provider)]
        if len(json.dumps(parts)) <= most_bytes:
            return parts
    raise ModelError(f"a clip of {footage.seconds:.0f} s does not fit in a request of {provider.most_bytes:,} bytes")


def text_part(text: str) -> Part:
    return {"type": "text", "text": text}


def image_part(jpeg: bytes) -> Part:
    return {"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{_base64(jpeg)}"}}


def _part(piece: Piece, provider: Provider, compressed: bool) -> Part:
    if isinstance(piece, str):
        return text_part(piece)
    if isinstance(piece, Still):
        return image_part(to_jpeg(piece.picture))
    if isinstance(piece, Film):
        kind, video = "" if provider.untyped_data_urls else "video/mp4", to_mp4(piece.pictures, piece.rate, piece.sound)
        return {"type": "video_url", "video_url": {"url": f"data:{kind};base64,{_base64(video)}"}}
    return _sound_part(piece.sound, provider, compressed)


def _sound_part(sound: Sound, provider: Provider, compressed: bool) -> Part:
    kind, encode = ("mp3", to_mp3) if compressed else ("wav", to_wav)
    data = ("data:;base64," if provider.untyped_data_urls else "") + _base64(encode(sound))
    return {"type": "input_audio", "input_audio": {"data": data, "format": kind}}


def _base64(media: bytes) -> str:
    return base64.b64encode(media).decode()
