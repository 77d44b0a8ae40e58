"""`seenit mcp`: the memory as tools for an agent, over stdio."""

import os
import sys
from contextlib import closing
from typing import Annotated

import typer

from seenit.interfaces.options import ConfigFile, MemoryFile, Preset, leading
from seenit.paths import memory_path


def mcp(
    allow_forget: Annotated[bool, typer.Option("--allow-forget", help="Let the agent erase memories.")] = False,
    preset: Preset = None,
    memory: MemoryFile = None,
    config: ConfigFile = None,
) -> None:
    """Serve the memory to an agent, by the Model Context Protocol on stdio."""
    from seenit.interfaces.mcp.desk import Desk
    from seenit.interfaces.mcp.server import build

    path = memory_path(memory or leading["memory"])
    with closing(Desk(path, config or leading["config"], preset or leading["preset"])) as desk:
        build(desk, allow_forget=allow_forget).run()
        # While it serves, the SDK sends stray output to stderr. What a library still has buffered must go there too.
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
