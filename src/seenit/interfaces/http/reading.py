"""Routes that search the memory and list what it holds."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query, Response

from seenit.interfaces.http import shapes
from seenit.interfaces.http.bodies import LimitedRoute
from seenit.interfaces.http.calls import Call, as_json
from seenit.interfaces.http.forms import Form
from seenit.interfaces.http.shapes import HitId, Id, binary, paged
from seenit.memory import Memory
from seenit.nodes import FoundClip, FoundNode, Graph
from seenit.results import FactHistory, Hit, Person, Source, Summary, Usage

router = APIRouter(route_class=LimitedRoute, tags=["Reading"])
SAMPLES = Form(("image", "audio"), required=False)


@router.get("/search", response_model=list[Hit], summary="Find events and facts by meaning and keyword")
async def search(call: Call, asked: Annotated[shapes.Search, Query()]) -> Response:
    return await call.json("search", lambda memory: memory.search(asked.q, **asked.but("q")))


@router.post("/search", response_model=list[Hit], openapi_extra=SAMPLES.openapi, summary="Search by a face or a voice")
async def search_by_sample(call: Call, asked: Annotated[shapes.Search, Query()]) -> Response:
    async with SAMPLES.read(call.request) as form:
        return await call.json("samples", lambda memory: memory.search(asked.q, **asked.but("q"), **form.parts))


@router.get("/nodes", response_model=list[FoundNode], summary="Find nodes of the graph")
async def search_nodes(call: Call, asked: Annotated[shapes.NodeSearch, Query()]) -> Response:
    return await call.json("search", lambda memory: memory.search_node(asked.q, **asked.but("q")))


@router.post(
    "/nodes", response_model=list[FoundNode], openapi_extra=SAMPLES.openapi, summary="Find nodes by a face or a voice"
)
async def search_nodes_by_sample(call: Call, asked: Annotated[shapes.NodeSearch, Query()]) -> Response:
    async with SAMPLES.read(call.request) as form:
        return await call.json("samples", lambda memory: memory.search_node(asked.q, **asked.but("q"), **form.parts))


@router.get("/clips", response_model=list[FoundClip], summary="Find the best clips, with their events and facts")
async def search_clips(call: Call, asked: Annotated[shapes.ClipSearch, Query()]) -> Response:
    return await call.json("search", lambda memory: memory.search_clip(asked.q, **asked.but("q")))


@router.post(
    "/identify", response_model=list[Person], openapi_extra=SAMPLES.openapi, summary="Say who is in a photo or a sound"
)
async def identify(call: Call) -> Response:
    async with SAMPLES.read(call.request) as form:
        return await call.json("samples", lambda memory: memory.identify(**form.parts))


@router.get("/timeline", response_model=list[Hit], responses=paged(total=False), summary="List events, oldest first")
async def timeline(call: Call, asked: Annotated[shapes.Timeline, Query()]) -> Response:
    def page(memory: Memory) -> Response:
        hits = memory.timeline(limit=asked.limit and asked.limit + 1, **asked.but("limit"))
        shown = hits[: asked.limit]
        return as_json(shown, headers=call.link_to_next(past=shown[-1].id) if len(shown) < len(hits) else None)

    return await call.result("lists" if asked.limit else "surveys", page)


@router.get("/summary", response_model=Summary, summary="Sum up a recording or a period, in chapters")
async def summary(call: Call, asked: Annotated[shapes.Filters, Query()]) -> Response:
    return await call.json("surveys", lambda memory: memory.summary(**asked.but()))


@router.get("/graph", response_model=Graph, summary="Get the graph, or the part around a clip, a person or a node")
async def graph(call: Call, asked: Annotated[shapes.GraphPart, Query()]) -> Response:
    def part(memory: Memory) -> Graph:
        found = memory.graph(**asked.but("embeddings"))
        if asked.embeddings:
            return found
        return replace(found, nodes=[replace(node, embedding=None) for node in found.nodes])

    return await call.json("surveys", part)


@router.get("/sources", response_model=list[Source], responses=paged(), summary="List what has been watched")
async def sources(call: Call, asked: Annotated[shapes.Page, Query()]) -> Response:
    return await call.page(Memory.sources, asked.limit, asked.offset)


@router.get("/hits/{id}/media", summary="Play the moment of a hit", **binary("video/*", "audio/*", "image/*"))
async def play(call: Call, id: HitId) -> Response:
    return await call.media("playback", lambda memory: memory.play(id))


@router.get("/hits/{id}/thumbnail", summary="Get a small picture of a hit", **binary("image/jpeg"))
async def thumbnail(call: Call, id: HitId) -> Response:
    return await call.media("pictures", lambda memory: memory.thumbnail(id))


@router.get("/facts/{id}", response_model=FactHistory, summary="Get a fact's evidence and history")
async def history(call: Call, id: Id) -> Response:
    return await call.json("lists", lambda memory: memory.history(id))


@router.get("/usage", response_model=list[Usage], summary="Count the calls that requests have made to model servers")
async def usage(call: Call) -> Response:
    return as_json(call.lanes.usage())
