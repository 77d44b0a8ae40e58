import networkx as nx


def test_networkx_reads_the_graph(home, tmp_path):
    home.remember(
        [{"text": "a\x00b\x1b <&> ]]> c\r\nd\uffff", "speaker": '<i>"O\'Eve"</i>', "source": "x\x07"}], facts=False
    )
    counts, graph = home.export(tmp_path / "home.graphml"), home.graph()
    read = nx.read_graphml(tmp_path / "home.graphml", force_multigraph=True)
    assert counts == {"nodes": len(graph.nodes) + len(graph.characters), "edges": len(read.edges)}
    assert set(read) == {each.id for each in (*graph.nodes, *graph.characters)}
    edges = {(one, other, data["kind"], data["weight"], data["holds"]) for one, other, data in read.edges(data=True)}
    assert {edge for edge in edges if edge[2] != "member"} == {tuple(vars(edge).values()) for edge in graph.edges}
    texts = {data["text"]: data for _, data in read.nodes(data=True) if "text" in data}
    assert texts["a\ufffdb\ufffd <&> ]]> c\r\nd\ufffd"]["source"] == "x\ufffd"
    assert (texts["Ida loves cats."]["weight"], texts["Ida's key is in the drawer."]["current"]) == (2, False)
    assert texts["Nora Li keeps bees on the roof."]["at"].startswith("2026-03-0")
    nora = next(each.id for each in graph.characters if each.name == "Nora Li")
    assert {read.nodes[node]["type"] for node in read.predecessors(nora)} == {"face", "voice"}


def test_a_part_has_no_edge_that_leads_out_of_it(home, tmp_path):
    home.export(tmp_path / "part.graphml", person="Ida", after="2026-03-05T00:00Z")
    read = nx.read_graphml(tmp_path / "part.graphml")
    assert {data["source"] for _, data in read.nodes(data=True) if data["type"] in ("event", "fact")} == {"notes"}
    assert not any("drawer" in data.get("text", "") for _, data in read.nodes(data=True))
