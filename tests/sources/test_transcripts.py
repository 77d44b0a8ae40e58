import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seenit import InputError
from seenit.sources.transcripts import read_embedded, read_transcript

SRT = "1\n00:00:01,000 --> 00:00:02,500\nThe café opens\nat <i>nine</i>.\n\n2\n00:01:00,000 --> 00:01:02,000\n1984\n"
CUES = [(1, 2.5, None, "The café opens at nine."), (60, 62, None, "1984")]


def read(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [(event.start, event.end, event.tag, event.text) for event in read_transcript(folder / name)]


@pytest.mark.parametrize(
    "saved",
    [
        SRT,
        SRT.replace("\n", "\r\n"),
        SRT.replace("\n", "\r"),
        SRT.replace("\n", "\n\n"),
        SRT.replace("\n\n", "\n"),
        SRT.replace(",", ".").replace(" --> ", "-->"),
        SRT.replace("\n", "  \n").rstrip(),
        SRT.encode("utf-8-sig"),
        SRT.encode("utf-16"),
        SRT.encode("cp1252"),
    ],
)
def test_srt_reads_the_same_however_it_was_saved(tmp_path, saved):
    assert read(tmp_path, "talk.SRT", saved) == CUES


def test_webvtt_gives_voices_and_drops_notes_and_cue_names(tmp_path):
    text = (
        "WEBVTT\n\nintro\n00:01.000 --> 00:02.000 align:start\n<v Nora>Tea &amp; cake?</v> <v.loud Ben>Yes!\n\n"
        "NOTE checked\ntwice\n\nsecond cue\n00:03.000 --> 00:04.000\n1 < 2 and 3 > 2\n"
    )
    assert read(tmp_path, "a.vtt", text) == [
        (1, 2, "Nora", "Tea & cake?"),
        (1, 2, "Ben", "Yes!"),
        (3, 4, None, "1 < 2 and 3 > 2"),
    ]


def test_a_prefix_is_a_speaker_only_where_that_is_the_habit(tmp_path):
    def srt(*texts):
        return "".join(f"{i}\n00:00:0{i},000 --> 00:00:0{i},500\n{text}\n\n" for i, text in enumerate(texts))

    assert [cue[2] for cue in read(tmp_path, "a.srt", srt("Nora Li: Hello.", "BEN: Hi."))] == ["Nora Li", "BEN"]
    assert read(tmp_path, "a.srt", srt("Remember: lock up.", "Will do."))[0][2:] == (None, "Remember: lock up.")


def test_json_lines_take_any_letter_case_and_blank_rows(tmp_path):
    text = '{"Text": "Hello.", "SPEAKER": " Nora ", "start": "1:02.5", "end": 64}\n\n'
    text += '{"text": "Bye\u2028now", "speaker": ""}\n'
    assert read(tmp_path, "a.jsonl", text) == [(62.5, 64, "Nora", "Hello."), (0, 0, None, "Bye\u2028now")]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.srt", "1\n00:00:01,000 --> soon\nHello\n", "line 2: cannot read the times"),
        ("a.srt", "Just prose.\n", "no cues"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "line 2 is not JSON"),
        ("a.jsonl", '{"words": "a"}\n', "line 1: text"),
        ("a.jsonl", '{"text": "a", "at": "01/02/2024"}\n', "day or the month"),
        ("a.jsonl", '{"text": "a", "start": NaN}\n', "line 1: start"),
        ("a.jsonl", '{"text": "\\ud800"}\n', "line 1: text"),
        ("a.jsonl", "[" * 100_000, "line 1 is not JSON"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_transcript_says_where_and_why(tmp_path, name, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, name, text)


@given(
    st.lists(st.tuples(st.integers(0, 10**7), st.text("ab1 <>&", min_size=1).filter(str.strip)), min_size=1, max_size=5)
)
def test_what_is_written_as_webvtt_is_read_back(tmp_path_factory, cues):
    def stamp(ms):
        return f"{ms // 3_600_000:02}:{ms // 60_000 % 60:02}:{ms // 1000 % 60:02}.{ms % 1000:03}"

    cues.sort(key=lambda cue: cue[0])
    text = "WEBVTT\n\n" + "".join(f"{stamp(ms)} --> {stamp(ms + 900)}\n{html.escape(words)}\n\n" for ms, words in cues)
    found = read(tmp_path_factory.getbasetemp(), "round.vtt", text.encode("utf-8-sig"))
    assert [(round(cue[0] * 1000), cue[3]) for cue in found] == [(ms, " ".join(words.split())) for ms, words in cues]


@pytest.mark.parametrize(
    "name", ["sample_with_srt.mkv", "sample_with_vtt_subtitles.mkv", "sample_with_ass_subtitles.mkv"]
)
def test_subtitles_inside_a_video_are_read(data, name):
    assert read_embedded(data / "containers" / name)[0].text == "This is the first subtitle."


def test_every_sample_transcript_gives_plain_text(data):
    for path in [*data.glob("containers/*.srt"), *data.glob("containers/*.vtt"), *data.glob("containers/*.ssa")]:
        texts = [event.text for event in read_transcript(path)]
        assert len(texts) >= 2
        assert not [text for text in texts if any(mark in text for mark in ("-->", "NOTE", "{\\", "</"))], path.name


def test_valid_utf8_is_never_taken_for_a_code_page(tmp_path):
    line = '{"text": "Dogu 👨\u200d🔧 ✅", "speaker": "Nora", "at": "2026-03-14T08:00:00"}\n'
    assert read(tmp_path, "a.jsonl", line * 2)[0][3] == "Dogu 👨\u200d🔧 ✅"


def test_a_comma_in_an_ssa_line_is_text(data):
    assert read_transcript(data / "containers/typical.ssa")[2].text == "This is the third subtitle, with a comma."


def test_a_dash_starts_another_speakers_turn(tmp_path):
    found = read(tmp_path, "a.srt", "1\n00:00:01,000 --> 00:00:02,000\n- Nora: It is\n-5 outside.\n- Tom: Brr.\n")
    assert [cue[2:] for cue in found] == [("Nora", "It is -5 outside."), ("Tom", "Brr.")]


def test_a_misspelt_key_is_not_passed_over(tmp_path):
    with pytest.raises(InputError, match="did you mean 'speaker'"):
        read(tmp_path, "a.jsonl", '{"text": "Hi.", "speeker": "Bob", "confidence": 0.9}')


def test_an_aside_after_a_speakers_name_is_not_part_of_it(tmp_path):
    cues = ["NORA (V.O.): One.", "BEN (whispers): Two.", "<v Tom Baker (he/him)>Three."]
    (path := tmp_path / "a.vtt").write_text(
        "".join(f"00:0{n}.0 --> 00:0{n}.5\n{cue}\n\n" for n, cue in enumerate(cues))
    )
    assert [(e.tag, e.text) for e in read_transcript(path)] == [
        ("NORA", "One."),
        ("BEN", "Two."),
        ("Tom Baker", "Three."),
    ]
