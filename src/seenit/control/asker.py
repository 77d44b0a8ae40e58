"""Who "I" is in a question."""

import re

from seenit.control.loop import Conclusion
from seenit.languages import ENGLISH
from seenit.meaning.grammar import AUXILIARIES, third_person
from seenit.people.roster import Roster
from seenit.recall import profiles
from seenit.recall.view import View
from seenit.words import whole

QUOTED = r"""["“„«「『][^"“”»」』]*["“”»」』]?|(?<!\w)['‘].*?['’](?!\w)"""
_ONLY_WANTS_THE_ANSWER = r"(?i:(?:^|[,.] |please |you )(?:tell|remind|show|give(?= me a (?:list|summary))) me\b)"
_WE = r"\b(?:[Ww]e(?:['’]\w+)?|[Oo]urs?|us)\b"
_LOOKALIKE = r"\b(?:(?:the|a|coal|gold) mine|(?:War|Part|Act|Chapter|Phase) I)\b|(?<=\w )M[ey](?= [A-Z])"
_KEPT = re.compile(f"({QUOTED}|{_ONLY_WANTS_THE_ANSWER}|{_WE}|{_LOOKALIKE})")
_AFTER_ITS_VERB = re.compile(rf"\b((?:{AUXILIARIES})(?:n['’]t)?|(?:ca|wo)n['’]t) I\b(?!['’])", re.I)
_JOINED = re.compile(r"\b((?:[A-Z]\w+|my \w+|you) and) I\b(?!['’])")
_AGREEING = {"do": "does", "don't": "doesn't", "am": "is", "aren't": "isn't", "have": "has", "haven't": "hasn't"}
_CHINESE = re.compile(rf"({QUOTED}|^(?:请|請)?(?:告诉|告訴|提醒)我|我[们們]|自我)|我(?:自己)?")
# Where the verb alone says "I", only its commonest forms are known.
_FIRST_PERSON = {
    "es": r"\b(?:yo|m[eií]|mis|mí[oa]s?|conmigo|soy|estoy|tengo|voy|he|hago|puedo|quiero|vivo|dije|hice|fui)\b",
    "fr": r"\b(?:je|m(?:e|oi|on|a|es)|mien(?:ne)?s?)\b|\b[jm]['’]",
    "de": r"\b(?:ich|mi(?:r|ch)|mein(?:e[mnrs]?|s)?)\b",
    "it": r"\b(?:io|m[ei]|mi[oae]|miei|ho|sto|posso|devo)\b",
    "pt": r"\b(?:eu|me|mim|meus?|minhas?|comigo|sou|estou|tenho|posso)\b",
    "nl": r"\b(?:ik|m(?:e|ij|ijn|ezelf))\b",
    "ru": r"\b(?:я|меня|мне|мной|мо(?:й|я|ё|е|и|ю|его|ей|их))\b",
    "ja": r"(?:私|僕|俺|わたし)(?!たち|達|ら)",
    "ko": r"\b(?:나|내|저|제)[는가를의]?\b",
}
_ASKS_OWN_NAME = re.compile(
    r"(?:who (?:am I|I am)|(?:what(?: is|['’]s)|do you (?:know|remember)) my name|我是[谁誰]|我叫什[么麼](?:名字)?)\W*",
    re.I,
)
_NAME = "\0"


class Asker:
    """Takes over a view: for this one question, whoever else goes by the asker's name is called by their id."""

    def __init__(self, view: View, today: Roster, person: int) -> None:
        roster = view.roster
        # As the memory stood before, they may have had another id or no name, or not have been met.
        then = roster.people_of(sorted(today.own_entities([person])))
        self._view, self._person = view, then[0] if then else None
        self.name = roster.label(then[0]) if then else today.label(person)
        others = roster.named_in(self.name, unmet=True) - set(then)
        self._namesakes = {roster.label(other): other for other in others}
        if others:
            view.roster = roster.without_names(others)

    def own_name(self, question: str) -> Conclusion | None:
        """For "Who am I?", which with the name in it would ask for something else."""
        if not _ASKS_OWN_NAME.fullmatch(question):
            return None
        if self._person is None:
            return Conclusion(None)
        profile = profiles.profile(self._view, self._person)
        return Conclusion(profile.person.name, profile.name_evidence)

    def named_in(self, question: str, language: str, *, for_a_chat_model: bool = False) -> str:
        """English and Chinese get the name. In another language the question is attributed, as a line of speech is."""
        for name, other in sorted(self._namesakes.items(), reverse=True):
            question = re.sub(whole([name]), f"Person {other}", question)
        if language == ENGLISH:
            parts = _KEPT.split(question)
            parts[::2] = map(_in_third_person, parts[::2])
            return "".join(parts).replace(_NAME, self.name)
        if language == "zh":
            return _CHINESE.sub(lambda found: found[1] or self.name, question)
        own = language in _FIRST_PERSON and re.search(_FIRST_PERSON[language], re.sub(QUOTED, "", question), re.I)
        return f"{self.name}: {question}" if own or for_a_chat_model else question


def _in_third_person(text: str) -> str:
    text = re.sub(r"\bi\b(?!\.\w)", "I", text)
    text = _AFTER_ITS_VERB.sub(lambda found: f"{agreeing(found[1])} {_NAME}", text)
    text = _JOINED.sub(rf"\1 {_NAME}", text)
    return third_person(re.sub(r"(?<=about )myself\b", "me", text), _NAME)


def agreeing(verb: str) -> str:
    singular = _AGREEING.get(verb.lower().replace("’", "'"), verb)
    return singular.capitalize() if verb[0].isupper() else singular
