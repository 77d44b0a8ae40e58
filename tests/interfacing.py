"""One memory through Python, the command, HTTP and MCP, each giving the same JSON for a search or a question."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import asdict
from datetime import datetime

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from seenit import Memory
from tests.serving import serving


@contextmanager
def every_interface(path, config):
    """Yields, by name, functions of `search` or `ask`, its text, and its options."""
    where = ["--memory", str(path), "--config", str(config)]
    server = StdioServerParameters(command=sys.executable, args=["-m", "seenit", "mcp", *where], env=dict(os.environ))
    with (
        Memory(path, config=config) as memory,
        serving(path, config) as served,
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, read_timeout_seconds=120)) as agent,
    ):

        def python(call, text, **options):
            result = getattr(memory, call)(text, **options)
            return json.loads(
                json.dumps(result, default=lambda v: v.isoformat() if isinstance(v, datetime) else asdict(v))
            )

        def command(call, text, **options):
            flags = [
                [f"-{key}" if key == "k" else f"--{key}", *([] if value is True else [str(value)])]
                for key, value in options.items()
            ]
            arguments = [
                sys.executable,
                "-m",
                "seenit",
                call,
                text,
                "--json",
                *where,
                *(each for flag in flags for each in flag),
            ]
            return json.loads(subprocess.run(arguments, capture_output=True, check=True).stdout)

        def http(call, text, **options):
            if call == "ask":
                return served.client.post("/api/ask", json={"question": text, **options}).raise_for_status().json()
            return served.client.get("/api/search", params={"q": text, **options}).raise_for_status().json()

        def mcp(call, text, **options):
            if call == "ask":
                return portal.call(agent.call_tool, "ask", {"question": text, **options}).structured_content
            return portal.call(agent.call_tool, "search_node", {"query": text, **options}).structured_content["result"]

        yield {"Python": python, "CLI": command, "HTTP": http, "MCP": mcp}
