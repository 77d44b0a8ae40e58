import os
import pickle
from collections import OrderedDict, defaultdict
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seenit.errors import InputError
from seenit.exchange.m3 import unpickling
from seenit.exchange.m3.graph import Graph
from seenit.exchange.m3.unpickling import unpickled
from tests.pickling import VideoGraph

GRAPH = b"cvideograph\nVideoGraph\n"


def read(data):
    return Graph(unpickled(data))


@pytest.mark.parametrize("protocol", range(6))
@pytest.mark.parametrize(("module", "numpy"), [("mmagent.videograph", "numpy._core"), ("videograph", "numpy.core")])
def test_every_protocol_module_name_and_numpy_gives_the_same_graph(tmp_path, protocol, module, numpy):
    vectors = iter([np.ones(4, np.float32), [np.float32(1)], [0.5] * 2500, np.ones((2, 2)).T])
    graph = VideoGraph(lambda: next(vectors))
    voice = graph.voice("Hello.")
    graph.clip(np.int64(2), [np.str_(f"{voice} waves."), "Café\nau lait."], [(f"{voice} is kind.", np.float64(3))])
    graph.nodes, graph.text_nodes_by_clip = OrderedDict(graph.nodes), defaultdict(list, graph.text_nodes_by_clip)
    graph.character_mappings, graph.other = {"character_0": {"voice_0"}}, [frozenset([1]), b"", b"\xff", None, True]
    data = graph.save(tmp_path / "graph.pkl", protocol, module, numpy).read_bytes()

    assert numpy.encode() in data
    assert [(line.clip, line.text, line.weight) for line in read(data).lines] == [
        (2, "<speaker> waves.", 1),
        (2, "Café au lait.", 1),
        (2, "<speaker> is kind.", 3),
    ]


@pytest.mark.parametrize("protocol", range(6))
def test_a_pickle_that_names_anything_else_is_refused_and_nothing_runs(tmp_path, memory, protocol):
    class Maker:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    graph = VideoGraph().clip(0, ["A room."])
    graph.extra = Maker()
    (report,) = memory.load(graph.save(tmp_path / "graph.pkl", protocol))

    assert report.status == "failed"
    assert ".mkdir'" in report.error
    assert not (tmp_path / "made").exists()
    assert memory.sources() == []


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"c__builtin__\ngetattr\n(" + GRAPH + b"V__init__\ntR.", "VideoGraph.__init__"),
        (b"c__builtin__\ngetattr\n(cnumpy\nndarray\nVNode\ntR.", "ndarray.Node"),
        (b"cvideograph\nVideoGraph.Node.__init__\n.", "Node.__init__"),
        (b"(idecimal\nDecimal\n.", "decimal.Decimal"),
        (b"c__builtin__\nbytes\n(I99999999999\ntR.", "calls bytes"),
        (b"ccopy_reg\n_reconstructor\n(c__builtin__\nlist\nNNtR.", "calls _reconstructor"),
        (GRAPH + b"}b.", "alters"),
        (b"\x82\x01.", "EXT1"),
        (b"Pname\n.", "PERSID"),
        (b"NQ.", "BINPERSID"),
        (b"\x97.", "NEXT_BUFFER"),
        (b"hello, world", "not a pickle"),
        (b"\x80\x04\x8e" + (1 << 60).to_bytes(8, "little") + b".", "cut off"),
        (b"Nr\xff\xff\xff\xff.", "damaged"),
        pytest.param(b"}N" + b"\x85" * 50_000 + b"Ns.", "does not hold a memory graph", id="a deep key"),
        pytest.param(b"}N" + b"2\x86" * 100 + b"Ns.", "does not hold a memory graph", id="a key that doubles"),
        (b"]2a.", "does not hold a memory graph"),
    ],
)
def test_other_instructions_and_damage_get_a_clear_error(data, cause):
    with pytest.raises(InputError, match=cause):
        read(data)


def test_vectors_do_not_count_towards_the_limit_on_values(monkeypatch):
    monkeypatch.setattr(unpickling, "MOST_STEPS", 100)
    assert unpickled(pickle.dumps([float(number) for number in range(30_000)])) == []
    with pytest.raises(InputError, match="limit of 100 values"):
        unpickled(pickle.dumps(list(range(200))))


def test_a_file_cut_or_changed_anywhere_is_read_or_refused(tmp_path):
    graph = VideoGraph(lambda: np.ones(1))
    face = graph.face(b"x")
    data = graph.clip(0, [f"{face} sits."]).characters([face]).save(tmp_path / "graph.pkl").read_bytes()
    for length in range(0, len(data), 7):
        with pytest.raises(InputError, match="cut off"):
            read(data[:length])

    @given(st.integers(0, len(data) - 1), st.binary(min_size=1, max_size=2))
    def survives(place, other):
        with suppress(InputError):
            read(data[:place] + other + data[place + 1 :])

    survives()
