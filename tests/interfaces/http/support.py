import json
import socket
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

from seenit import Memory
from tests import scripted
from tests.filming import film

NOTES = [
    {"text": "I never drink coffee.", "speaker": "Ida", "at": "2026-03-02T08:00:00", "ref": {"turn": 1}},
    {"text": "The key is in the drawer.", "speaker": "Tom", "at": "2026-03-02T08:01:00.25"},
    {"text": "<b>Crème</b> brûlée is my favourite.", "speaker": "Ida", "at": "2026-03-03T20:00:00"},
]


def populate(folder):
    """A memory of a film and some notes. Returns its path and its configuration's."""
    config = folder / "seenit.toml"
    config.write_text(scripted.CONFIG, encoding="utf-8")
    shots = (scripted.NORA_HELLO, "red"), (scripted.BEN_CLOCKS, "green captioned"), (scripted.NORA_BEES, "red")
    with Memory(folder / "memory.db", config=config) as memory:
        memory.watch(film(folder / "chat.mp4", *shots), at="2026-03-01T10:00:00")
        memory.remember(NOTES)
    return memory.path, config


def eventually(holds):
    for _ in range(3000):
        if found := holds():
            return found
        time.sleep(0.02)
    raise AssertionError("it never happened")


def events(response):
    name = None
    for line in response.iter_lines():
        if line.startswith("event: "):
            name = line.removeprefix("event: ")
        elif line.startswith("data: "):
            yield name, json.loads(line.removeprefix("data: "))


@contextmanager
def posting(served, path, body, *, kind="application/json", length=None, token=None):
    """A connection that has sent `body`, which may be less than the `length` that it announced."""
    address = urlsplit(served.url)
    head = (
        f"POST {path} HTTP/1.1\r\nHost: {address.netloc}\r\nAuthorization: Bearer {token or served.token}\r\n"
        f"Content-Type: {kind}\r\nContent-Length: {length or len(body)}\r\n\r\n"
    )
    with socket.create_connection((address.hostname, address.port), timeout=60) as connection:
        connection.sendall(head.encode() + body)
        yield connection


def status_of(connection):
    return int(connection.makefile("rb").readline().split()[1])
