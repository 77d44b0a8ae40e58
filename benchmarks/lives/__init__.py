"""Questions in M3-Bench's format that need sight, hearing and memory, over real recordings and filmed stories.

Develop on `dev`. `test` shares no recording and no question with it, and is only for reporting.

Each file in a split's folder is one subject. It holds `questions`, and either `videos` in the shared data or a `story`
(see `filming`). A real video's evidence is [video, start, end]. A story's is a line, as "day.line", and `before` names
the line that a question must be asked ahead of.
"""

import json
import os
from pathlib import Path

from benchmarks.lives.filming import filmed

LIVES = Path(".cache/lives").resolve()
CLIP_SECONDS = 30


def build(data: Path, split: str) -> Path:
    """Films what is missing, and returns the split's question file."""
    scripts = sorted(Path(__file__).with_name(split).glob("*.json"))
    if not scripts:
        raise ValueError(f"There is no split called {split!r}. Use dev or test.")
    LIVES.mkdir(parents=True, exist_ok=True)
    subjects = {path.stem: _subject(path.stem, json.loads(path.read_bytes()), data.resolve()) for path in scripts}
    draft = LIVES / f"{split}.{os.getpid()}.part"
    draft.write_text(json.dumps(subjects, indent=1))
    return draft.replace(LIVES / f"{split}.json")


def _subject(name, script, data):
    if "story" in script:
        videos, lines = filmed(script["story"], data, LIVES)
        questions = [placed(question, lines) for question in script["questions"]]
    else:
        videos, questions = [video | {"path": data / video["path"]} for video in script["videos"]], script["questions"]
    return {
        "video_path": [video | {"path": str(video["path"])} for video in videos],
        "qa_list": [
            question
            | {
                "question_id": f"{name}_Q{number:02}",
                "evidence": [dict(zip(("video", "start", "end"), span, strict=True)) for span in question["evidence"]],
            }
            for number, question in enumerate(questions, 1)
        ],
    }


def placed(question, lines):
    """Turns a question's line numbers into times. Its cutoff is the last end of a clip ahead of the `before` line."""
    evidence = [lines[number] for number in question["evidence"]]
    timed = question | {"evidence": [(line.video, line.start, line.end) for line in evidence]}
    if before := timed.pop("before", None):
        clips = int((lines[before].earlier + lines[before].start) // CLIP_SECONDS)
        if any(line.earlier + line.end > clips * CLIP_SECONDS for line in evidence):
            raise ValueError(f"No clip ends between the evidence and line {before}: {question['question']}")
        timed["before_clip"] = clips - 1
    return timed
