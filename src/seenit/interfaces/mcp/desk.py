"""The one thread that uses the memory, so that the event loop stays free while a model runs."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent

from seenit.errors import SeenitError
from seenit.interfaces.mcp import replies
from seenit.interfaces.terminal import Lines
from seenit.memory import Memory


class Desk:
    """An empty memory stands in for a missing file, so that a mistyped path leaves nothing behind."""

    def __init__(self, path: Path, config: Path | None, preset: str | None) -> None:
        self._path, self._open = path, partial(Memory, config=config, preset=preset, progress=Lines())
        self._thread = ThreadPoolExecutor(1, "memory")
        self._memory = self._thread.submit(self._open, path if path.exists() else ":memory:").result()

    def tools(self) -> dict[str, str]:
        return self._thread.submit(self._memory.tools).result()

    async def reply(
        self,
        call: Callable[[Memory], Any],
        *,
        before: str | None = None,
        limit: int | None = None,
        create: bool = False,
    ) -> CallToolResult:
        """People are called as they were known `before`. A result as long as its `limit` is a page."""
        return await asyncio.wrap_future(self._thread.submit(self._reply, call, before, limit, create))

    def close(self) -> None:
        self._thread.submit(lambda: self._memory.close())
        self._thread.shutdown()

    def _reply(
        self, call: Callable[[Memory], Any], before: str | None, limit: int | None, create: bool
    ) -> CallToolResult:
        try:
            if self._missing and (create or self._path.exists()):
                empty, self._memory = self._memory, self._open(self._path)
                empty.close()
            result = call(self._memory)
            names = {person.id: person.name for person in self._memory.people(before=before)}
        except SeenitError as error:
            raise ToolError(self._noted(str(error))) from error
        text = self._noted("\n".join(replies.lines(result, names, limit)))
        return CallToolResult(content=[TextContent(text=text)], structured_content=replies.structured(result))

    @property
    def _missing(self) -> bool:
        return self._memory.path != self._path

    def _noted(self, text: str) -> str:
        note = f"There is no memory at {self._path} yet. `remember` or `seenit watch` starts one."
        return f"{text}\n{note}" if self._missing else text
