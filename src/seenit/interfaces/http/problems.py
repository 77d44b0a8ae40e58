"""Errors as a status and one readable sentence."""

import logging
import traceback

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from seenit.errors import InputError, ModelError, SeenitError, UsageError
from seenit.interfaces.http.calls import as_json

_STATUSES = {UsageError: 400, InputError: 422, ModelError: 502, SeenitError: 500}
_FAULTS_SHOWN, _FRAMES_LOGGED = 3, 12


def explained(error: BaseException) -> HTTPException:
    if isinstance(error, HTTPException):
        return error
    if isinstance(error, RequestValidationError):
        faults = [f"{'.'.join(map(str, each['loc'][1:2])) or 'body'}: {each['msg']}" for each in error.errors()]
        return HTTPException(422, "; ".join(faults[:_FAULTS_SHOWN]))
    if isinstance(error, ClientDisconnect):
        return HTTPException(400, "the request was broken off")
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            return HTTPException(status, str(error))
    # Its message is left out of the log, since it may quote what was asked.
    where = "".join(traceback.format_tb(error.__traceback__, -_FRAMES_LOGGED))
    logging.getLogger("seenit").error("A request failed with %s:\n%s", type(error).__name__, where)
    return HTTPException(500, f"seenit has a fault ({type(error).__name__}); the server's log says where")


async def respond(request: Request, error: Exception) -> Response:
    problem = explained(error)
    if problem.status_code == 405 and (methods := request.app.openapi()["paths"].get(request.scope["path"])):
        # Starlette would name only the methods of the path's first route.
        allow = ", ".join(methods).upper()
        problem = HTTPException(405, f"this route takes {allow}", {"Allow": allow})
    # Such a request can only be wrong in what its path names.
    missing = isinstance(error, UsageError) and request.method == "GET" and request.path_params
    return as_json({"detail": problem.detail}, 404 if missing else problem.status_code, problem.headers)
