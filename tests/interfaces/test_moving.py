import json

from tests.interfaces.test_cli import seenit  # noqa: F401


def test_export_and_import(seenit, memory, tmp_path):  # noqa: F811
    out, new = tmp_path / "out.jsonl", tmp_path / "new.db"
    assert "no memory at" in seenit("export", out, "--memory", new, status=1).stderr
    assert "The memory is empty." in seenit("export", out).stderr
    memory.remember([{"text": "Hello.", "speaker": "Ida"}], facts=False)
    counts = json.loads(seenit("export", out, "--json").stdout)
    assert counts == {"file": str(out), "sources": 1, "memories": 1, "sightings": 1}
    (cut := tmp_path / "cut.jsonl").write_bytes(out.read_bytes()[:-30])
    assert "cut.jsonl, line" in seenit("import", cut, "--memory", new, status=1).stderr
    assert list(tmp_path.glob("new.db*")) == []
    report = json.loads(seenit("import", out, "--memory", new, "--json").stdout)
    assert (report["source"], report["status"], report["memories"]) == ("notes", "watched", 1)
