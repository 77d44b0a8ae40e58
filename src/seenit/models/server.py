"""A model behind an OpenAI-compatible server. It can serve any of `SERVED_ROLES`."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from openai import APIStatusError, omit

from seenit.arrays import SAMPLE_RATE, Floats, Picture, Sound
from seenit.config import ModelSetting
from seenit.media.encode import to_jpeg, to_wav
from seenit.models import questions
from seenit.models.completions import Completions, with_schema
from seenit.models.connection import MISSHAPEN, Connection
from seenit.models.context import Context
from seenit.models.packing import image_part, packed, text_part
from seenit.models.protocols import Footage, Reply, Word
from seenit.models.providers import PROVIDERS
from seenit.models.replies import yes_in
from seenit.progress import Progress
from seenit.prompting import one_line, prompt
from seenit.results import Usage

_TEXTS_A_REQUEST = 64
_ENVELOPE_BYTES = 4096  # For a request's other fields.


class Server:
    def __init__(self, setting: ModelSetting, progress: Progress) -> None:
        self._setting = setting
        self._connection = Connection(setting, progress)
        self._context = Context(setting, self._connection)
        self._completions = Completions(setting, self._connection, self._context)
        provider = PROVIDERS[setting.provider]
        self._media = replace(
            provider,
            audio=provider.audio if setting.audio is None else setting.audio,
            video=provider.video if setting.video is None else setting.video,
        )

    @property
    def usage(self) -> Usage:
        return self._connection.usage

    def check(self) -> str:
        """The server's host, if it answers."""
        with self._connection.explained():
            self._connection.client.with_options(timeout=10, max_retries=0).models.list()
        return self._connection.host

    def reach(self) -> None:
        """Raise if it is down or refuses the key. Not every server lists its models, so no other refusal counts."""
        with self._connection.explained(), suppress(*MISSHAPEN):
            try:
                self._connection.client.with_options(timeout=30).models.list()
            except APIStatusError as error:
                if self._connection.refuses_key(error):
                    raise

    def memorize(self, instructions: str, text: str, footage: Footage, schema: dict[str, Any]) -> dict[str, Any]:
        sent = ["frames with faces"] * bool(footage.frames)
        sent += ["sound with voices"] * (self._media.audio and footage.sound is not None)
        self._connection.announce(f"each clip's {', '.join([*sent, 'transcript'])}, and names and facts already known")
        system = with_schema(instructions, schema)
        footage = replace(footage, frames=self._context.fitting(footage.frames, system + text))
        room = self._media.most_bytes - len(json.dumps([system, text, schema])) - _ENVELOPE_BYTES
        parts = packed(footage, self._media, room)
        return self._completions.structured(system, [*parts, text_part(text)] if parts else text, schema, dict)

    def chat(self, messages: list[dict[str, Any]], tools: list[dict[str, Any]]) -> Reply:
        self._connection.announce("your question, and the text of the memories found for it, with names and times")
        return self._completions.chat(messages, tools)

    def reads(self, text: str) -> bool:
        return True

    def complete(self, prompts: Sequence[str]) -> list[str]:
        return self._judged(prompts)

    def prefers(self, prompts: Sequence[str], first: str, second: str) -> list[float]:
        return [float(answer == first) for answer in self._judged(prompts, (first, second))]

    def approves(self, instructions: str, case: dict[str, str]) -> bool:
        self._connection.announce("each question, its reference answer and the answer to be judged")
        return self._completions.plain(instructions, json.dumps(case, ensure_ascii=False), yes_in)

    def describe(self, pictures: Sequence[Picture]) -> list[str]:
        self._connection.announce("frames that show something new, with any faces in them")
        return [self._shown(to_jpeg(picture), prompt(__file__, "caption")) for picture in pictures]

    def look(self, jpeg: bytes, question: str) -> str | None:
        self._connection.announce("a question, and frames with any faces in them")
        seen = self._shown(jpeg, prompt(__file__, "look", question=one_line(question)))
        return None if "UNKNOWN" in seen else seen or None

    def embed(self, texts: Sequence[str], *, query: bool = False) -> Floats:
        self._connection.announce("the text of every memory and query")
        vectors = []
        with self._connection.explained():
            for start in range(0, len(texts), _TEXTS_A_REQUEST):
                batch = list(texts[start : start + _TEXTS_A_REQUEST])
                reply = self._connection.client.embeddings.create(
                    model=self._setting.model, input=batch, encoding_format="float"
                )
                self._connection.count(reply.usage and dict(reply.usage))
                by_index = {item.index: item.embedding for item in reply.data}
                vectors += [by_index[index] for index in range(len(batch))]
            return np.array(vectors, np.float32)

    def transcribe(self, sound: Sound, language: str | None = None) -> list[Word]:
        self._connection.announce("the sound of all speech")
        with self._connection.explained():
            heard = self._connection.client.audio.transcriptions.create(
                model=self._setting.model,
                file=("clip.wav", to_wav(sound)),
                response_format="verbose_json",
                language=language or omit,
            )
            # Segments are what every such server returns, and unlike its words they keep their punctuation.
            pieces = [(s.text, s.start, s.end) for s in heard.segments or ()] or [
                (heard.text, 0, len(sound) / SAMPLE_RATE)
            ]
            return [Word(f" {text.strip()}", start, end, heard.language) for text, start, end in pieces if text.strip()]

    def _judged(self, prompts: Sequence[str], choices: Sequence[str] = ()) -> list[str]:
        if prompts:
            self._connection.announce("sentences that were heard or read, and facts drawn from them, with names")
        return questions.answers(self._completions, prompts, choices)

    def _shown(self, jpeg: bytes, request: str) -> str:
        return self._completions.chat([{"role": "user", "content": [image_part(jpeg), text_part(request)]}]).text
