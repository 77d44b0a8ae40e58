"""Routes that show people, and correct who is who."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Response

from seenit.interfaces.http import shapes
from seenit.interfaces.http.bodies import LimitedRoute
from seenit.interfaces.http.calls import Call
from seenit.interfaces.http.forms import Form
from seenit.interfaces.http.shapes import Id, Text, binary, paged
from seenit.memory import Memory
from seenit.results import Correction, LikelyMerge, Person, Profile, Sample

router = APIRouter(route_class=LimitedRoute, tags=["People"])
ENROLMENT = Form(("file",), ("name",))
Someone = Annotated[Text, Path(description="A name or an id.", examples=["Nora"])]


@router.get("/people", response_model=list[Person], responses=paged(), summary="List everyone, the most present first")
async def people(call: Call, asked: Annotated[shapes.PeoplePage, Query()]) -> Response:
    return await call.page(lambda memory: memory.people(before=asked.before), asked.limit, asked.offset)


@router.post(
    "/people", response_model=Correction, openapi_extra=ENROLMENT.openapi, summary="Enrol someone by a photo or a sound"
)
async def enrol(call: Call) -> Response:
    async with ENROLMENT.read(call.request) as form:
        return await call.json("writing", lambda memory: memory.add(**form.parts))


@router.get("/people/{person}", response_model=Profile, summary="Get what is known of someone")
async def profile(call: Call, person: Someone) -> Response:
    return await call.json("lists", lambda memory: memory.profile(person))


@router.get("/people/{person}/portrait", summary="Get someone's face", **binary("image/jpeg"))
async def portrait(call: Call, person: Someone) -> Response:
    return await call.media("pictures", lambda memory: memory.portrait(person))


@router.get("/people/{person}/samples", response_model=list[Sample], summary="List a few face crops and speech turns")
async def samples(call: Call, person: Someone) -> Response:
    return await call.json("lists", lambda memory: memory.samples(person))


@router.get("/samples/{id}", summary="Get the picture or the sound of a sample", **binary("image/*", "audio/*"))
async def sample(call: Call, id: Id) -> Response:
    return await call.media("pictures", lambda memory: memory.sample(id))


@router.post("/people/{person}/name", response_model=Correction, summary="Name someone")
async def name(call: Call, person: Someone, asked: shapes.Naming) -> Response:
    return await call.json("corrections", lambda memory: memory.name(person, asked.name))


@router.post("/people/{person}/merge", response_model=Correction, summary="Make one person of two")
async def merge(call: Call, person: Someone, asked: shapes.Merging) -> Response:
    return await call.json("corrections", lambda memory: memory.merge(person, asked.other))


@router.post("/people/{person}/split", response_model=Correction, summary="Make two people of one")
async def split(call: Call, person: Someone, asked: shapes.Splitting = shapes.Splitting()) -> Response:  # noqa: B008
    return await call.json("corrections", lambda memory: memory.split(person, **asked.but()))


@router.post("/people/{person}/voice", response_model=Correction, summary="Mark a voice as the agent's own, or ignored")
async def mark_voice(call: Call, person: Someone, asked: shapes.Marking) -> Response:
    return await call.json("corrections", lambda memory: memory.mark_voice(person, asked.mark))


@router.post("/undo", response_model=Correction, summary="Take back the latest correction")
async def undo(call: Call) -> Response:
    return await call.json("corrections", Memory.undo)


@router.get("/merges", response_model=list[LikelyMerge], summary="List pairs who are probably one person")
async def likely_merges(call: Call) -> Response:
    return await call.json("surveys", Memory.likely_merges)
