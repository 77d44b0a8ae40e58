"""English grammar: sentences, tense, and turning "I" into a name. It adds no word, so it can make nothing up."""

import re
from functools import lru_cache

from seenit.words import terms

AUXILIARIES = "am|is|are|was|were|do|does|did|has|have|had|can|could|will|would|shall|should|may|might|must"
FIRST_PERSON = re.compile(r"\b(?:I|[Mm]e|[Mm]y|[Mm]ine|[Mm]yself)\b")
SECOND_PERSON = re.compile(r"\byou(?:rs?|rself)?\b", re.I)
CONDITIONAL = re.compile(r"\b(?:would|might|could)\b|['’]d\b", re.I)
DREAMT = re.compile(r"\b(?:dream(?:t|ed)|had a dream) (?:that )?(?:I|we|my)\b")
CONSEQUENCE = re.compile(r"(?:and )?(?:so (?!far)|that['’]s why|that is why|as a result|because of th|therefore)", re.I)
NEGATION = re.compile(r"\b(?:not|no|never|nobody|nothing|none|neither|cannot)\b|n['’]t\b", re.I)

_IRREGULAR = """arose:arise ate:eat became:become began:begin bent:bend bit:bite blew:blow bought:buy broke:break
    brought:bring built:build burnt:burn came:come caught:catch chose:choose cut:cut dealt:deal did:do drank:drink
    dreamt:dream drew:draw drove:drive dug:dig fed:feed fell:fall felt:feel flew:fly forgave:forgive forgot:forget
    fought:fight found:find froze:freeze gave:give got:get grew:grow had:have heard:hear held:hold hid:hide hit:hit
    hung:hang hurt:hurt kept:keep knew:know laid:lay learnt:learn led:lead left:leave lent:lend let:let lit:light
    lost:lose made:make meant:mean met:meet overslept:oversleep paid:pay put:put quit:quit ran:run rang:ring read:read
    rebuilt:rebuild rewrote:rewrite rode:ride rose:rise said:say sang:sing sank:sink sat:sit saw:see sent:send set:set
    shook:shake shot:shoot shut:shut slept:sleep slid:slide sold:sell spent:spend spilt:spill spoke:speak stole:steal
    stood:stand struck:strike stuck:stick swam:swim swept:sweep taught:teach thought:think threw:throw told:tell
    took:take tore:tear understood:understand was:be went:go were:be woke:wake won:win wore:wear wound:wind
    wrote:write"""
_BASE_OF_PAST = dict(pair.split(":") for pair in _IRREGULAR.split())
_PARTICIPLES = """been:be broken:break chosen:choose done:do driven:drive eaten:eat fallen:fall flown:fly given:give
    gone:go grown:grow hidden:hide seen:see spoken:speak stolen:steal swum:swim taken:take written:write"""
_BASES = _BASE_OF_PAST | dict(pair.split(":") for pair in _PARTICIPLES.split())
_FUNCTION = f"""{AUXILIARIES.replace("|", " ")} a an the this that these those s t d m re ve ll i me my mine we us our
    you your he him his she her it its they them their there here and or but so if then than as of to in on at for
    with by from about into over up out off not no don doesn didn isn aren wasn hasn haven won cannot be been being
    who whom whose what which where when why how all any some very too also just now"""
FUNCTION_WORDS = frozenset(_FUNCTION.split())

_QUOTES = re.compile(
    r"""["“][^"”]*|(?<!\w)['‘].*?['’](?!\w)|(?<!\bI )\b((?:said|says|saying|wrote|writes|shouted|sings?|sang|reads"""
    r"|(?:told|tells|telling) \w+)(?:[,:]|(?= I\b))|(?:goes|going|went|(?:was|is) like)[,:](?= I\b))"
)
_LEADS_IN = re.compile(r"(?<!\bI )\b(?:said|says|told \w+)[.,:]$")
_SUBJECT_OR_AUXILIARY = re.compile(rf"\b(?:I|we|he|she|it|they|{AUXILIARIES})\b|['’](?:re|ll|t)\b", re.I)
_DROPPED_SUBJECT = re.compile(
    r"(?:(?:Just|Never|Finally|Also|Already) )?"
    r"(?:((?:[Cc]an|[Dd]idn|[Cc]ouldn|[Hh]aven)['’]t (?!you|we|I|he|she|it|they))"
    r"|(\w+) (?=(?:an?|the|my|our|some|it|up|out|to|on|in|at|over|there|back|home|\w+ing)\b))"
)
_ALSO_ORDERS = frozenset({"was", "were", "did", "put", "set", "let", "cut", "shut", "read", "hit"})
_REGULAR_PAST = re.compile(r"(?!hundred)\w*[aeiouy]\w*(?<!e)ed|agreed")  # Not "shed" or "need".
_NO_APOSTROPHE = re.compile(r"\b((?:do|does|did|is|was|are|have|has|could|would|ca|wo)n)t\b|\b[Ii](m|ve)\b")
# Subtitles put a sound, or where a voice comes from, in brackets.
_SOUND = re.compile(r"^[\[(][^\])]*[\])]:? *")
_BROADCAST = re.compile(r"[\[(][^\])]*\b(?:tv|television|radio|recording|video|film)\b[^\])]*[\])]", re.I)
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|s|e)$")
_SENTENCE = re.compile(r"\S.*?(?:(?<!\b[A-Z][a-z])(?<!\b[A-Z])(?<!\bMrs)[.!?…]+[\"”’)]*(?=\s)|[。！？]|$)", re.S)
_ADVERB = r"(?:\w{3,}(?<!p)(?<!re)ly|never|always|just|also|still|often|only|sometimes|already|now|even|once|first|too)"
_I_AND_VERB = re.compile(rf"\bI\b(?:['’](m|ve|ll|d)\b| ((?:{_ADVERB} )*)([a-z]+(?:['’]t)?)\b)?")
# In "Tom and I live here" and "Can I help?", the verb stays as it is.
_JOINED_SUBJECT = re.compile(
    rf"(?:^|, )(?:(?:My \w+(?: [A-Z]\w+)?|[A-Z]\w+) and|(?i:(?:wh\w+ |how )?(?:{AUXILIARIES}))) $"
)
_SPELLED_OUT = {"m": " is", "ve": " has", "ll": " will", "d": " would", "re": " are"}
_THIRD_PERSON = {
    "am": "is",
    "have": "has",
    "haven't": "hasn't",
    "don't": "doesn't",
    "gotta": "has to",
    "wanna": "wants to",
}
_OTHER_PRONOUNS = {"me": "{}", "myself": "themself", "my": "{}'s", "mine": "{}'s", "our": "{}'s", "ours": "{}'s"}
# Openings and endings that only keep a conversation going.
_OPENER = re.compile(
    r"(?:(?:and|but|so(?! far)|plus|anyway|also)\b,? "
    r"|(?:by the way|btw|before I forget|to be honest|just so you know|for the record|as you know"
    r"|speaking of [\w ]+),? "
    r"|(?:please |just )?(?:remember|note|don['’]t forget)(?: that|[,:]) |(?:just to let )?you know,? (?=I\b)"
    r"|(?!(?:in|on|at|after|before|if|when|since|by|for|from|during|until|every|each|last|next|this|my|our|the|I|we|he"
    r"|she|it|they|first|then|\w*day|tonight|tomorrow)\b)[\w'’]+(?: [a-z'’]+){0,2}[,:] )",
    re.I,
)
_CLOSER = re.compile(
    r"(?:,? (?:by the way|to be honest)|, (?:you know|I['’]m afraid|I promise|I think|of course|though|please"
    r"|actually|honestly|anyway|as it happens))(?=[.!]*$)",
    re.I,
)


def sentences(text: str) -> list[str]:
    """One that carries on a quotation gets an opening mark of its own."""
    found, quoting = [], False
    for sentence in _SENTENCE.findall(" ".join(text.split())):
        found.append(f'"{sentence}' if quoting else sentence)
        quoting ^= bool(len(re.findall('["“”]', sentence)) % 2)
    return found


def without_filler(sentence: str) -> str:
    """Typed text also gets its capital I and its apostrophes."""
    sentence = _NO_APOSTROPHE.sub(lambda found: f"{found[1]}'t" if found[1] else f"I'{found[2]}", sentence)
    sentence = re.sub(r"\bi\b(?=[ '’])", "I", _SOUND.sub("", sentence))
    while (opener := _OPENER.match(sentence)) and _can_open(rest := sentence[opener.end() :], opener[0]):
        sentence = rest
    return with_subject(capitalized(_CLOSER.sub("", sentence)))


def with_subject(sentence: str) -> str:
    """In talk, "Missed the train" is "I missed the train"."""
    dropped = _DROPPED_SUBJECT.match(sentence)
    if dropped and (dropped[1] or (is_past(dropped[2]) and dropped[2].lower() not in _ALSO_ORDERS)):
        return f"I {sentence[0].lower()}{sentence[1:]}"
    return sentence


def quotation(sentence: str, before: str = "") -> int | None:
    """Where an "I" that may be someone else's starts: inside quotation marks, or after another's "said".

    Speech recognition may end the sentence `before` where the quotation begins.
    """
    if _BROADCAST.match(sentence) or (_LEADS_IN.search(before) and FIRST_PERSON.search(sentence)):
        return 0
    for opening in _QUOTES.finditer(sentence):
        if FIRST_PERSON.search(sentence[opening.end() :] if opening[1] else opening[0]):
            return opening.end() if opening[1] else opening.start()
    return None


def is_clause(text: str) -> bool:
    """Unlike "In the shed" or "Two weeks"."""
    return bool(_SUBJECT_OR_AUXILIARY.search(text)) or any(map(is_past, terms(text)))


def is_in_the_past(sentence: str) -> bool | None:
    """By its first verb that shows tense. None for the plain present, which also tells of habits."""
    for word in re.findall(r"['’]ll\b|going to|(?:is|are|am|['’][ms]) \w+ing\b|\b(?:ha(?:ve|s) to|\w+)", sentence):
        if word in ("is", "are", "am"):
            return None
        if is_past(word) or word.lower() in ("didn", "wasn", "been"):
            return True
        if not word.isalnum() or word.lower() in ("will", "shall", "must"):
            return False
    return None


def third_person(text: str, name: str) -> str:
    """From "I keep my bees here", "Nora keeps Nora's bees here". The name is repeated, since no gender is known."""

    def subject(match: re.Match[str]) -> str:
        if match[1] or not match[3] or _JOINED_SUBJECT.search(text[: match.start()][-40:]):
            had = match[1] == "d" and re.match(r" (?:better|\w+e[dn])\b", text[match.end() :])
            return name + (" had" if had else _SPELLED_OUT[match[1]] if match[1] else match[0][1:])
        return f"{name} {match[2]}" + _agreeing(match[3].replace("’", "'"))

    def others(match: re.Match[str]) -> str:
        if match[1]:
            return _OTHER_PRONOUNS[match[1].lower()].format(name)
        return f"{name} and others" + {**_SPELLED_OUT, "ve": " have"}.get(match[2], "")

    text = _I_AND_VERB.sub(subject, text)
    return re.sub(r"\b(?:([Mm]yself|[Mm]ine|[Mm][ey]|[Oo]urs?)|[Ww]e(?:['’](ve|ll|re|d))?|(?<!et )us)\b", others, text)


def is_past(word: str) -> bool:
    word = word.lower()
    return word in _BASE_OF_PAST or bool(_REGULAR_PAST.fullmatch(word))


@lru_cache(50_000)
def stem(word: str) -> str:
    return _ENDING.sub("", _BASES.get(word, word))


def content(text: str) -> set[str]:
    """The words that carry meaning, each cut so short that "swim", "swam" and "swimming" are one."""
    words = (word for word in terms(text) if word not in FUNCTION_WORDS)
    return {word if word.isdigit() else stem(word).rstrip("yi")[:4] or word for word in words}


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def _can_open(rest: str, opener: str) -> bool:
    """In "Tea, coffee and milk are free" and "Tom, my brother, is ill", the first word is no filler."""
    if not opener.endswith(", "):
        return len(rest.split()) > 1
    aside = re.match(r"(?:my|our|the|an?|who) [\w ]+, (?!and|but|so|because)", rest)
    return not aside and bool(
        re.match(
            r"[A-Z]|(?:and|but|so|i|we|he|she|it|they|my|our|the|there|that|by|btw|an?|after|when|since|last|yesterday)\b",
            rest,
        )
    )


def _agreeing(verb: str) -> str:
    if verb in _THIRD_PERSON:
        return _THIRD_PERSON[verb]
    if is_past(verb) or verb.endswith("'t") or (verb in FUNCTION_WORDS and verb != "do"):
        return verb
    if re.search(r"[^aeiou]y$", verb):
        return f"{verb[:-1]}ies"
    return verb + ("es" if re.search(r"(?:s|sh|ch|x|z|o)$", verb) else "s")
