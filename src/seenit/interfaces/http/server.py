"""Listening, and starting and stopping everything in order."""

import asyncio
import errno
import ipaddress
import logging
import os
import signal
import socket
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Self

import uvicorn

from seenit.errors import SetupError
from seenit.interfaces.http.allowed import Allowed
from seenit.interfaces.http.app import make_app
from seenit.interfaces.http.guard import Guard
from seenit.interfaces.http.lanes import Lanes
from seenit.interfaces.http.uploads import sweep
from seenit.memory import Memory

# For responses that are on their way when the server is told to stop.
_GRACE_SECONDS = 0.5
# A search gives up the interpreter for every query and tensor, and each time waits this long behind a busy lane.
_TURN_SECONDS = 0.0002


class Address:
    """A listening socket, and the names that it goes by."""

    def __init__(self, host: str, port: int, names: Iterable[str]) -> None:
        try:
            self.socket = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        except (OSError, TypeError) as error:
            if getattr(error, "errno", None) == errno.EADDRINUSE:
                raise SetupError(f"port {port} is in use; choose another with --port") from error
            raise SetupError(f"cannot listen on {host}, port {port}: {error}") from error
        # asyncio leaves Nagle's algorithm on for a socket that it did not make, which delays each response by 40 ms.
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        number, port = self.socket.getsockname()[:2]
        bound = ipaddress.ip_address(number)
        shown = "localhost" if bound.is_unspecified else host
        self.url = f"http://[{shown}]:{port}" if ":" in shown else f"http://{shown}:{port}"
        self.exposed = not bound.is_loopback
        self.names = {name.lower() for name in ("localhost", shown, *names)}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.socket.close()


def run(
    opener: Callable[[], Memory],
    address: Address,
    token: str,
    allowed: Allowed,
    *,
    begin: Callable[[Memory], None],
    on_ready: Callable[[], None],
) -> None:
    """Serve until Ctrl-C or SIGTERM."""
    lanes = Lanes(opener)

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            on_ready()
            # If this fails, the first search fails too, and says why.
            lanes["search"].submit(Memory.warm)

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            lanes.stopping.set()
            asyncio.get_running_loop().call_later(_GRACE_SECONDS, self.hang_up)
            await super().shutdown(sockets)

        def hang_up(self) -> None:
            for connection in list(self.server_state.connections):
                connection.transport.abort()

    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)
    sys.setswitchinterval(_TURN_SECONDS)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            lanes["live"].submit(begin).result()
            uploads = lanes["live"].submit(sweep).result()
            app = Guard(make_app(lanes, allowed, uploads), token, address.names, any_address=address.exposed)
            # The access log would hold what people ask.
            config = uvicorn.Config(
                app,
                lifespan="off",
                ws="none",
                access_log=False,
                log_level="error",
                proxy_headers=False,
                server_header=False,
                timeout_graceful_shutdown=2,
            )
            Server(config).run([address.socket])
    finally:
        idle = lanes.close()
    if not idle:
        os._exit(0)  # A model's threads can crash an interpreter that shuts down around them.
