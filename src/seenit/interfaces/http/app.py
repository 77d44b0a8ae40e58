"""The routes put together, with the page and the OpenAPI description."""

import mimetypes
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.middleware.exceptions import ExceptionMiddleware
from starlette.middleware.gzip import GZipMiddleware

from seenit.interfaces.http import asking, people, reading, writing
from seenit.interfaces.http.allowed import Allowed
from seenit.interfaces.http.lanes import Lanes
from seenit.interfaces.http.problems import respond
from seenit.interfaces.http.shapes import Problem

PAGE = Path(__file__).parent.with_name("web")
# Below this, compressing takes longer than sending.
_COMPRESSED_FROM = 32_000
_PROBLEMS: dict[int | str, dict[str, Any]] = {
    401: {"model": Problem, "description": "The token is missing or wrong."},
    "4XX": {"model": Problem, "description": "The request is wrong, not allowed, or past a limit."},
    503: {"model": Problem, "description": "Too many requests are waiting. `Retry-After` says when to try again."},
    "5XX": {"model": Problem, "description": "A model, the configuration or the memory file has failed."},
}


class App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """The token is checked before any route is reached, so no route declares it."""
        described = super().openapi()
        described["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        described["security"] = [{"token": []}]
        return described


def make_app(lanes: Lanes, allowed: Allowed, uploads: Path) -> App:
    app = App(
        title="seenit",
        summary="Long-term memory for anything that watches and listens.",
        version=version("seenit"),
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers=dict.fromkeys((HTTPException, RequestValidationError), respond),
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    app.state.lanes, app.state.allowed, app.state.uploads = lanes, allowed, uploads
    for part in (asking, reading, people, writing):
        app.include_router(part.router, prefix="/api", responses=_PROBLEMS)
    mimetypes.add_type("text/javascript", ".js")  # The Windows registry may say otherwise.
    app.mount("/static", StaticFiles(directory=PAGE, check_dir=False))
    app.add_middleware(ExceptionMiddleware, handlers={Exception: respond})
    app.add_middleware(GZipMiddleware, minimum_size=_COMPRESSED_FROM, compresslevel=1)

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(PAGE / "index.html")

    return app
