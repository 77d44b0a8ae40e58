import csv
import json
import time
from pathlib import Path

import jiwer
from faster_whisper import WhisperModel
from huggingface_hub import hf_hub_download
from transformers.models.whisper.english_normalizer import EnglishTextNormalizer

from benchmarks.common import table
from seenit.models.catalogue import CHOICES


def run(bench):
    """word error rate through `watch` against stock faster-whisper, on LibriSpeech test-other"""
    folder, choice = bench.data / "voices/librispeech", CHOICES["speech"][0]
    with (folder / "labels.tsv").open(encoding="utf-8") as file:
        truth = {folder / row["file"]: row["transcript"] for row in csv.DictReader(file, delimiter="\t")}
    spellings = Path(hf_hub_download(choice.model, "normalizer.json", revision=choice.revision)).read_bytes()
    normalize = EnglishTextNormalizer(json.loads(spellings))

    def scored(transcribe):
        start = time.perf_counter()
        heard = [normalize(" ".join(part.text for part in transcribe(path))) for path in truth]
        return 100 * jiwer.wer(list(map(normalize, truth.values())), heard), time.perf_counter() - start

    stock = WhisperModel(str(bench.stock_whisper))
    with bench.memory("speech") as memory:

        def watched(path):
            memory.watch(path, senses="speech")
            return memory.timeline(source=path)

        table(
            ("", "WER %", "seconds"),
            ("stock faster-whisper", *scored(lambda path: stock.transcribe(str(path))[0])),
            ("seenit watch", *scored(watched)),
        )
        memory.watch(bench.data / "voices/chinese", senses="speech")
        for word in ("交易", "停滞", "情况"):
            print(f"search {word}: {memory.search(word, 1)[0].text}")
