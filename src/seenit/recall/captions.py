"""Putting names into a caption, and reading from it what kind of place it shows."""

import re
from collections.abc import Sequence

_ONE = r"(?:man|woman|person|boy|girl|child|lady|guy|gentleman|individual|teenager|baby)"
_MANY = r"(?:men|women|people|boys|girls|children|ladies|individuals|persons)"
_SOMEONE = rf"(?:an?|the|one|another) (?:(?!an? |the )[a-z-]+,? ){{0,3}}?{_ONE}\b(?!['’])"
_SINGLE = re.compile(rf"\b{_SOMEONE}", re.I)
_COUPLE = re.compile(rf"^(?:two (?:[a-z-]+ )?{_MANY}|{_SOMEONE} and {_SOMEONE})\b", re.I)
_OTHERS = re.compile(rf"\b(?:{_ONE}|{_MANY})\b", re.I)
_DOING = r"\w+ing (?:in|on|at|an?|the|to|into|with|by|next|near|beside|behind)"
_VERB = rf"(?:is|are|has|stands|sits|holds|looks|smiles|walks|{_DOING})\b"
_LOOKS = re.compile(rf" ((?:in|with|wearing|dressed) .+?)(?= {_VERB}|\.?$)")
_PLACES = (
    "kitchen|bedroom|bathroom|living room|dining room|classroom|hallway|corridor|hall|lobby|office|studio|garage|"
    "workshop|warehouse|laboratory|library|garden|yard|park|street|field|forest|beach|restaurant|cafe|store|shop|"
    "mall|market|gym|stage|stadium|hospital|station|airport|car|(?:conference|meeting|waiting|laundry) room"
)
_PLACE = re.compile(rf"\b((?:(?:conference|convention|shopping) )?(?:{_PLACES}))\b(?! (?:table|chair))", re.I)


def with_names(caption: str, names: Sequence[str | None]) -> str:
    """`names` are those of the faces that lead the frame. A caption stays as it is unless they fit it one to one."""
    pattern = {1: _SINGLE, 2: _COUPLE}.get(len(names))
    subject = pattern.search(caption) if pattern and all(names) else None
    if not subject or _OTHERS.search(caption[subject.end() :]) or _OTHERS.search(caption[: subject.start()]):
        return caption
    rest = caption[subject.end() :]
    if looks := _LOOKS.match(rest):
        rest = f", {looks[1].rstrip(',')}{',' * (len(rest) > looks.end() + 1)}{rest[looks.end() :]}"
    return caption[: subject.start()] + " and ".join(filter(None, names)) + rest


def place_in(text: str) -> str | None:
    found = _PLACE.search(text)
    return found[1].lower() if found else None
