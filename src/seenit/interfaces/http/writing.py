"""Routes that add to the memory, and erase from it."""

import os
from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Query, Response
from fastapi.concurrency import run_in_threadpool

from seenit.interfaces.http import shapes
from seenit.interfaces.http.bodies import LimitedRoute
from seenit.interfaces.http.calls import Call, as_json
from seenit.interfaces.http.forms import MAX_UPLOAD, Form
from seenit.interfaces.http.shapes import Id, Text
from seenit.interfaces.http.uploads import discard_unused, kept
from seenit.memory import Memory
from seenit.results import Erasure, Gap, JobStatus, LiveSource, Report

router = APIRouter(route_class=LimitedRoute, tags=["Writing"])
UPLOAD = Form(("file",), limit=MAX_UPLOAD)
CLIP = Form(("file",))


@router.post("/remember", response_model=list[Report], summary="Store text")
async def remember(call: Call, asked: shapes.Notes) -> Response:
    return await call.json("writing", lambda memory: memory.remember(**asked.but()))


@router.post(
    "/uploads",
    status_code=202,
    response_model=JobStatus,
    openapi_extra=UPLOAD.openapi,
    summary="Send a recording, a photo or a transcript to be watched",
)
async def upload(call: Call, asked: Annotated[shapes.Upload, Query()]) -> Response:
    uploads = call.request.app.state.uploads
    async with UPLOAD.read(call.request, uploads) as form:

        def submit(memory: Memory) -> JobStatus:
            discard_unused(memory)
            with kept(form, uploads) as file:
                if asked.modified:
                    os.utime(file, (asked.modified, asked.modified))
                return memory.submit(file, **asked.but("modified"))

        return await call.json("live", submit, 202)


@router.post("/jobs", status_code=202, response_model=JobStatus, summary="Watch a file or a folder on the server")
async def submit(call: Call, asked: shapes.Job) -> Response:
    path = await run_in_threadpool(call.request.app.state.allowed.path, asked.source)
    return await call.json("live", lambda memory: memory.submit(path, **asked.but("source")), 202)


@router.get("/jobs", response_model=list[JobStatus], summary="List jobs, the newest first")
async def jobs(call: Call) -> Response:
    return await call.json("live", Memory.jobs)


@router.get("/jobs/{id}", response_model=JobStatus, summary="Get a job's progress")
async def job(call: Call, id: Id) -> Response:
    for each in await call.result("live", Memory.jobs):
        if each.id == id:
            return as_json(each)
    raise HTTPException(404, f"there is no job {id}")


@router.get("/live", response_model=list[LiveSource], summary="List live sources, and how far behind each is")
async def live(call: Call) -> Response:
    return await call.json("live", Memory.live)


@router.post("/live", response_model=list[LiveSource], summary="Follow a stream, a camera or a folder")
async def follow(call: Call, asked: shapes.Following) -> Response:
    source = await run_in_threadpool(call.request.app.state.allowed.source, asked.source)
    await call.result("live", lambda memory: memory.follow(source, **asked.but("source")))
    return await live(call)


@router.delete("/live", response_model=list[LiveSource], summary="Stop following a source")
async def unfollow(call: Call, source: Annotated[shapes.SourceName, Query()]) -> Response:
    await call.result("live", lambda memory: memory.unfollow(source))
    return await live(call)


@router.post(
    "/streams/{name}/clips",
    status_code=202,
    response_model=shapes.Added,
    openapi_extra=CLIP.openapi,
    summary="Add a short recording to a stream",
)
async def add_clip(call: Call, name: Annotated[Text, Path()], asked: Annotated[shapes.Moment, Query()]) -> Response:
    async with CLIP.read(call.request) as form:
        stream = await call.result("live", lambda memory: memory.stream(name))
        # Any thread may add to a stream, and the lists of jobs and sources should not wait for the encoder.
        seconds = await call.result("clips", lambda _: stream.add(form.parts["file"], **asked.but()))
    return as_json({"source": name, "seconds": seconds}, 202)


@router.get("/gaps", response_model=list[Gap], summary="List the times when streams were not recorded")
async def gaps(call: Call, asked: Annotated[shapes.Period, Query()]) -> Response:
    return await call.json("live", lambda memory: memory.gaps(**asked.but()))


@router.post("/forget", response_model=Erasure, summary="Erase for good, or preview what would go")
async def forget(call: Call, asked: shapes.Forgetting) -> Response:
    return await call.json("corrections" if asked.preview else "writing", lambda memory: memory.forget(**asked.but()))


@router.post("/reindex", response_model=dict[str, int], summary="Bring the memory up to date after a change of models")
async def reindex(call: Call, asked: shapes.Reindexing = shapes.Reindexing()) -> Response:  # noqa: B008
    return await call.json("writing", lambda memory: memory.reindex(**asked.but()))
