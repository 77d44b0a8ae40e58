"""The tools. A function's signature is its schema, and its docstring is what the agent reads."""

from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Annotated, Any, Literal

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, ToolAnnotations
from pydantic import Field

from seenit.interfaces.mcp.desk import Desk
from seenit.prompting import prompt
from seenit.results import Answer, Erasure, Hit, Person, Report

PAGE, LONGEST_PAGE = 50, 1000

Who = Annotated[str | int | None, Field(description="Only this person, by name or id.")]
Where = Annotated[str | None, Field(description="Only this source: a recording's file name, or a label.")]
After = Annotated[str | None, Field(description="Only from this time on: ISO 8601, or words such as 'yesterday'.")]
Before = Annotated[str | None, Field(description="Only what was known before this time.")]
Hits = Annotated[CallToolResult, list[Hit]]

_READS = ToolAnnotations(read_only_hint=True, destructive_hint=False, open_world_hint=False)
_ADDS = ToolAnnotations(read_only_hint=False, destructive_hint=False, idempotent_hint=False, open_world_hint=False)
_ERASES = ToolAnnotations(read_only_hint=False, destructive_hint=True, idempotent_hint=False, open_world_hint=False)


class _Server(MCPServer):
    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        """The SDK drops an unknown argument, and without a misspelled filter `forget` would erase more."""
        for tool in await self.list_tools():
            known = tool.input_schema["properties"]
            if tool.name == name and (unknown := [key for key in arguments if key not in known]):
                raise ToolError(f"{name} takes no {', '.join(unknown)}; it takes {', '.join(known)}")
        return await super().call_tool(name, arguments, context)


def build(desk: Desk, *, allow_forget: bool) -> MCPServer:
    server = _Server(
        "seenit", instructions=prompt(__file__, "instructions"), version=version("seenit"), log_level="WARNING"
    )
    # The SDK traces every call, and would report it to any exporter that the environment sets up.
    server.middleware[:] = [each for each in server.middleware if "Telemetry" not in type(each).__name__]

    @server.tool(annotations=_READS)
    async def ask(
        question: str,
        asker: Annotated[str | int | None, Field(description="Who 'I' and 'my' are, by name or id.")] = None,
        guess: Annotated[bool, Field(description="Answer even when the evidence is thin.")] = False,
        person: Who = None,
        source: Where = None,
        after: After = None,
        before: Before = None,
    ) -> Annotated[CallToolResult, Answer]:
        """Answer a question from the memory, with the moments that prove it. It also counts, and compares times."""
        return await desk.reply(
            lambda memory: memory.ask(
                question, asker=asker, guess=guess, person=person, source=source, after=after, before=before
            ),
            before=before,
        )

    for name, description in desk.tools().items():
        searches = name in ("search_node", "search_clip")
        tool = _search(desk, clips=name == "search_clip") if searches else _of_the_loop(desk, name)
        server.add_tool(tool, name, description=description, annotations=_READS)

    @server.tool(annotations=_READS)
    async def timeline(
        person: Who = None,
        source: Where = None,
        after: After = None,
        before: Before = None,
        sense: Literal["speech", "scene", "screen", "note"] | None = None,
        newest_first: bool = False,
        limit: Annotated[int, Field(ge=1, le=LONGEST_PAGE)] = PAGE,
        past: Annotated[int | None, Field(description="The last id of the page before.")] = None,
    ) -> Hits:
        """List what was said, seen and shown, in order of time, a page at a time."""
        return await desk.reply(
            lambda memory: memory.timeline(
                person=person,
                source=source,
                after=after,
                before=before,
                sense=sense,
                newest_first=newest_first,
                limit=limit,
                past=past,
            ),
            before=before,
            limit=limit,
        )

    @server.tool(annotations=_READS)
    async def people(before: Before = None) -> Annotated[CallToolResult, list[Person]]:
        """List everyone met or talked about, with their ids, the most present first."""
        return await desk.reply(lambda memory: memory.people(before=before))

    @server.tool(annotations=_ADDS)
    async def remember(
        text: str,
        speaker: Annotated[str | None, Field(description="The name of who said it, who is its 'I'.")] = None,
        at: Annotated[str | None, Field(description="When. Default: now.")] = None,
        source: Annotated[str, Field(description="A label to file it under.")] = "notes",
        ref: Annotated[str | int | None, Field(description="Your own reference. It comes back with each hit.")] = None,
    ) -> Annotated[CallToolResult, list[Report]]:
        """Store something that was said, or a note, and draw lasting facts from it."""
        item = {"text": text, "speaker": speaker, "at": at, "source": source, "ref": ref}
        return await desk.reply(lambda memory: memory.remember([item]), create=True)

    async def forget(
        person: Annotated[str | int | None, Field(description="A person, by name or id.")] = None,
        source: Where = None,
        id: Annotated[int | list[int] | None, Field(description="Events or facts, by their ids.")] = None,
        after: After = None,
        before: Annotated[str | None, Field(description="Only up to this time.")] = None,
        preview: Annotated[bool, Field(description="Only say what would go.")] = True,
    ) -> Annotated[CallToolResult, Erasure]:
        """Erase memories for good. Show the user the preview, and pass preview=false only once they agree."""
        return await desk.reply(
            lambda memory: memory.forget(
                person=person, source=source, id=id, after=after, before=before, preview=preview
            )
        )

    if allow_forget:
        server.add_tool(forget, annotations=_ERASES)
    return server


def _search(desk: Desk, *, clips: bool) -> Callable[..., Awaitable[Hits]]:
    async def search(
        query: str,
        k: Annotated[int | None, Field(description="How many. Default: 10 hits, or 2 clips.")] = None,
        deep: Annotated[bool, Field(description="Rerank: slower, and more often right.")] = False,
        person: Who = None,
        source: Where = None,
        after: After = None,
        before: Before = None,
    ) -> Hits:
        return await desk.reply(
            lambda memory: memory.search(
                query, k, deep=deep, clips=clips, person=person, source=source, after=after, before=before
            ),
            before=before,
        )

    return search


def _of_the_loop(desk: Desk, name: str) -> Callable[..., Awaitable[Hits]]:
    async def use(
        query: str, person: Who = None, source: Where = None, after: After = None, before: Before = None
    ) -> Hits:
        return await desk.reply(
            lambda memory: memory.use(name, query, person=person, source=source, after=after, before=before),
            before=before,
        )

    return use
