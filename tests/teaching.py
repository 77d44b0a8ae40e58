"""A scripted teacher of memory writers."""

import json
from typing import ClassVar

from seenit import ModelError

TEACHER = '[models.clips]\nmodel = "tests.teaching:Teacher"\nconcurrency = 1'


class Teacher:
    """Its draft has a wrong colour, which it mends. It never mends an unfounded conclusion, nor a wrong equivalence."""

    calls: ClassVar = []
    down = None

    def memorize(self, instructions, text, footage, schema):
        Teacher.calls.append((instructions, text, footage, schema))
        if Teacher.down and Teacher.down in text:
            raise ModelError("the teacher is down")
        record = json.loads(text.partition("\n")[0])
        face, voice = record["faces"][-1], record["voices"][-1]
        return {
            "events": [{"text": f"{face} wears {'red' if 'wears blue' in text else 'blue'}."}, "<face_99> waves."],
            "conclusions": [{"text": f"{voice} owns a yacht.", "evidence": ["L1"]}],
            "equivalences": [{"face": face, "voice": voice}],
        }
