import numpy as np

from seenit.media.encode import to_jpeg, to_picture, to_sound
from seenit.models.protocols import FACE_CROP
from seenit.observations import Pose, Sighting
from seenit.recall.samples import USUAL
from tests import scripted
from tests.recall.test_playback import colour


def show(memory, entity, source, shade=100, *, size=0.3, frontness=0.9, clear=True, sharp=True):
    """Add a face track to an entity. Its crop is known by its shade."""
    store = memory._store
    crop = np.full((FACE_CROP, FACE_CROP, 3), shade, np.uint8)
    crop[100:180:8] += 30 * sharp
    poses = {"poses": [Pose(0, size, frontness)]}
    face = Sighting("face", 0, 1, np.ones(3, np.float32), clear, to_jpeg(crop), poses)
    source_id = next((each.id for each in store.sources.named(source)), None) or store.sources.add(source, "video", 0)
    store.entities.assign([store.sightings.add(store.sources.put_clip(source_id, 0, 0, 1), face, 0, "any")], entity)


def test_people_have_their_own_faces_and_voices(memory, chat):
    memory.watch(chat)
    assert [colour(memory.portrait(name)) for name in ("Nora", "Ben")] == ["red", "green"]
    face, voice = memory.samples("Ben")
    assert (face.kind, voice.kind, face.source, round(face.start)) == ("face", "voice", str(chat), 3)
    assert to_picture(memory.sample(face.id).data).shape == (FACE_CROP, FACE_CROP, 3)
    assert memory.sample(voice.id).type == "audio/mpeg"
    assert scripted._line(to_sound(memory.sample(voice.id).data))[0] == "ben"


def test_someone_only_read_of_has_neither(memory):
    memory.remember([{"text": "Hello.", "speaker": "Ada"}])
    assert (memory.portrait("Ada"), memory.samples("Ada")) == (None, [])


def test_the_portrait_is_clear_large_frontal_and_sharp(memory, chat):
    memory.watch(chat, senses="faces")
    person = memory.people()[0].id
    best = {"size": 0.8, "frontness": 1}
    for flaw in {"clear": False, "size": 0.9}, {"size": 0.2}, {"frontness": 0.5}, {"sharp": False, "size": 0.9}:
        show(memory, person, "other", **best | flaw)
    show(memory, person, "other", 200, **best)
    show(memory, person, "other")
    assert abs(to_picture(memory.portrait(person).data)[0, 0, 0] - 200.0) < 3


def test_a_wrong_merge_shows_however_small_its_share(memory, chat):
    memory.watch(chat)
    entities = {sample.entity for name in ("Nora", "Ben") for sample in memory.samples(name)}
    nora = memory.samples("Nora")[0].entity
    with memory._store.writing():
        for number in range(200):
            show(memory, nora, f"day {number // 40}")
    samples = memory.samples(memory.merge("Nora", "Ben").people[0].id)
    faces = [sample for sample in samples if sample.kind == "face"]
    assert {sample.entity for sample in samples} == entities
    assert (len(faces), len({face.source for face in faces})) == (USUAL["face"], 6)
