import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from seenit import Memory
from seenit.errors import SetupError
from seenit.interfaces.http.token import token_for
from seenit.models import hub
from tests.serving import serving


def test_the_token_is_made_once_and_is_the_owners_alone(tmp_path, monkeypatch):
    monkeypatch.delenv("SEENIT_TOKEN", raising=False)
    token = token_for(tmp_path / "a.db")
    assert len(token) > 40
    assert token == token_for(tmp_path / "a.db") != token_for(tmp_path / "b.db")
    assert (tmp_path / "a.db-token").stat().st_mode & 0o777 == 0o600
    (tmp_path / "a.db-token").write_text("\n")
    with pytest.raises(SetupError, match="must hold a token"):
        token_for(tmp_path / "a.db")


def test_it_listens_on_loopback_and_says_so_when_its_port_is_taken(served):
    address = urlsplit(served.url)
    assert address.hostname == "127.0.0.1"
    assert served.link == f"{served.url}/#token={served.token}"
    command = [sys.executable, "-m", "seenit", "serve", "--port", str(address.port)]
    ended = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (ended.returncode, ended.stdout) == (1, "")
    assert ended.stderr == f"seenit: port {address.port} is in use; choose another with --port\n"


def test_another_host_is_warned_of_and_a_watched_password_is_never_shown(tmp_path, configure, monkeypatch, server):
    monkeypatch.setenv("SEENIT_TOKEN", "my+own&token")
    server.respond = lambda request: (404, {})
    options = "--host", "0.0.0.0", "--watch", server.url.replace("//", "//me:hunter2@") + "/door"
    with (tmp_path / "log").open("w") as log, serving(tmp_path / "m.db", configure(), *options, stderr=log) as served:
        assert served.link.endswith("#token=my%2Bown%26token")
        assert served.client.get("/api/search?q=anything", headers={"Host": "192.0.2.1"}).json() == []
        assert served.client.get("/api/people", headers={"Host": "other.test"}).status_code == 403
        live = served.client.get("/api/live").text
    assert f"{server.url}/door" in live
    assert "Other machines can connect" in (tmp_path / "log").read_text()
    assert "hunter2" not in live + (tmp_path / "log").read_text()


def test_a_mistyped_address_is_refused_without_its_password(configure):
    command = [sys.executable, "-m", "seenit", "serve", "--port", "0", "--config", configure()]
    ended = subprocess.run([*command, "--watch", "me:hunter2@door/1?key=hunter2"], capture_output=True, text=True)
    assert (ended.returncode, ended.stdout) == (2, "")
    assert "door/1" in ended.stderr
    assert "hunter2" not in ended.stderr


def test_warming_downloads_nothing(memory, monkeypatch):
    memory.remember([{"text": "The key is in the drawer."}])
    fetched = []
    monkeypatch.setattr(hub, "cached", lambda choice: None)
    monkeypatch.setattr(hub, "fetch", lambda choice, progress: fetched.append(choice))
    with Memory(memory.path) as by_default:
        by_default.warm()
    memory.warm()
    assert not fetched
    assert "_searcher" in vars(memory)
