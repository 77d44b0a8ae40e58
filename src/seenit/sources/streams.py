"""Which stream, camera or microphone a source names, and what it is called without its secrets."""

import os
import re
import sys
from dataclasses import dataclass, field
from typing import Literal

from seenit.errors import UsageError
from seenit.media.feeds import Inlet
from seenit.paths import StrPath

SCHEMES = ("rtsp", "rtsps", "rtmp", "rtmps", "http", "https")
MAX_NAME = 200

_LIVE = re.compile(r"(?:([\w .-]+)=)?((?:([a-z][a-z0-9+.-]+)://|(camera|microphone):).*)", re.I | re.S)
# Some cameras take their password in the path.
_SECRET = re.compile(r"((?:pass\w*?|pwd|token|key|secret)=)[^&/]*", re.I)
_CHANNEL = re.compile(r"(?!pass|pwd|pin|key)\w+=\d{1,2}", re.I)
# People leave any character of a password as it is. An "@" in the path is no part of one.
_USER = re.compile(r"^(?:[^/:]*:(?!\d+/).*|[^/]*)@", re.S)


@dataclass(frozen=True)
class Address:
    name: str
    kind: Literal["stream", "camera"]
    inlets: tuple[Inlet, ...] = field(repr=False)


def is_live(source: StrPath) -> bool:
    """A file or folder of that very name wins."""
    return isinstance(source, str) and bool(_LIVE.fullmatch(source)) and not os.path.exists(source)  # noqa: PTH110


def name_of(source: str) -> str:
    label, location, scheme, _ = _parts(source)
    return label or (f"{scheme}://{without_secrets(location.partition('://')[2])}" if scheme else location)


def without_secrets(location: str) -> str:
    """What follows a URL's scheme."""
    place, query = _place_and_query(location)
    place = _USER.sub("", _SECRET.sub(r"\1…", place)).partition("#")[0].partition("?")[0]
    channel = "&".join(pair for pair in query.split("&") if _CHANNEL.fullmatch(pair))
    return f"{place}?{channel}".rstrip("?")


def address(source: str) -> Address:
    _, location, scheme, device = _parts(source)
    name = checked_name(name_of(source), most=2000)
    if device:
        return Address(name, "camera", _devices(device, location.partition(":")[2]))
    if scheme not in SCHEMES:
        raise UsageError(f"{name}: {scheme} is not a kind of stream that seenit reads; it reads {', '.join(SCHEMES)}")
    user = _USER.match(_place_and_query(location.partition("://")[2])[0])
    if user and re.search("[/?#]", user[0]):  # FFmpeg would take the user's name for the host.
        raise UsageError(f"{name}: in a password, write / as %2F, ? as %3F and # as %23")
    return Address(name, "stream", (Inlet(scheme + location[len(scheme) :]),))


def checked_name(name: str, most: int = MAX_NAME) -> str:
    if not isinstance(name, str) or not name.strip() or len(name) > most or not name.isprintable():
        raise UsageError(f"the name of a stream or a place must be from 1 to {most} printable characters")
    return name.strip()


def _place_and_query(location: str) -> tuple[str, str]:
    place, *query = re.split(r"\?(?=[\w.-]+=)", location, maxsplit=1)
    return place, "".join(query)


def _parts(source: str) -> tuple[str, str, str, str]:
    found = _LIVE.fullmatch(source)
    assert found
    label, location, scheme, device = found.groups("")
    return label.strip(), location, scheme.lower(), device.lower()


def _devices(device: str, names: str) -> tuple[Inlet, ...]:
    """`camera:CAMERA+MICROPHONE`. With no "+" that is the default microphone, and with nothing after it, none."""
    camera, plus, microphone = names.partition("+") if device == "camera" else ("", "+", names or "default")
    if device == "camera" and camera in ("", "default"):
        camera = "0"
    if sys.platform == "win32":
        if camera.isdigit() or microphone == "default":
            raise UsageError('on Windows, devices go by name: "camera:Integrated Camera+Microphone Array"')
        chosen = (f"{kind}={name}" for kind, name in (("video", camera), ("audio", microphone)) if name)
        return (Inlet(":".join(chosen), "dshow"),)
    microphone = microphone if plus else "default"
    if sys.platform == "darwin":
        inlets = Inlet(f"{camera}:none", "avfoundation"), Inlet(f"none:{microphone}", "avfoundation")
    else:
        inlets = Inlet(f"/dev/video{camera}" if camera.isdigit() else camera, "v4l2"), Inlet(microphone, "alsa")
    return tuple(inlet for inlet, name in zip(inlets, (camera, microphone), strict=True) if name)
