"""`seenit serve`."""

from functools import partial
from typing import Annotated
from urllib.parse import quote

import typer

from seenit.interfaces import show, terminal
from seenit.interfaces.options import ConfigFile, Json, Language, MemoryFile, Preset, leading, progress
from seenit.memory import Memory
from seenit.paths import memory_path
from seenit.senses import SENSES


def serve(
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 picks a free one.")] = 7336,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Any other lets other machines connect.")] = "127.0.0.1",
    watch: Annotated[
        list[str] | None, typer.Option(metavar="SOURCE", help="A stream, a camera or a folder to follow. Repeatable.")
    ] = None,
    senses: Annotated[
        str | None, typer.Option(metavar="LIST", help=f"For --watch: some of {','.join(SENSES)}.")
    ] = None,
    language: Language = None,
    allow: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH_OR_URL", help="What clients may ask to have watched. Repeatable."),
    ] = None,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A name by which clients reach this machine. Repeatable.")
    ] = None,
    preset: Preset = None,
    memory: MemoryFile = None,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Serve the web page and the HTTP API, and remember what streams in."""
    from seenit.interfaces.http.allowed import Allowed
    from seenit.interfaces.http.server import Address, run
    from seenit.interfaces.http.token import token_for

    path = memory_path(memory or leading["memory"])
    # Lanes work at once, so they report in lines and not with bars.
    opener = partial(
        Memory, path, config=config or leading["config"], preset=preset or leading["preset"], progress=terminal.Lines()
    )
    allowed = Allowed(allow or [], watch or [])
    with Address(host, port, allow_host or []) as address:
        opener().close()
        token = token_for(path)

        def announce() -> None:
            link = f"{address.url}/#token={quote(token, safe='')}"
            if address.exposed:
                progress.note(
                    f"Other machines can connect to {host}. Nothing is encrypted, and whoever has or overhears the "
                    "token can read and erase the whole memory."
                )
            progress.note(f"Serving {path}. This link signs a browser in, and Ctrl-C stops.")
            if as_json:
                show.as_json({"url": address.url, "token": token, "link": link, "memory": str(path)})
            else:
                print(link, flush=True)

        run(
            opener,
            address,
            token,
            allowed,
            begin=lambda opened: opened.follow(*watch or [], senses=senses, language=language),
            on_ready=announce,
        )
