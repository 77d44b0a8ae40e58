import pytest

from seenit.exchange.m3.names import stated


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("<speaker>'s name is Lily.", [(0, "Lily")]),
        ("<speaker>’s name is likely 'Mary Jane O'Neil'.", [(0, "Mary Jane O'Neil")]),
        ("<speaker> is named Lily, and <other_1> is named Dr. Bob.", [(0, "Lily"), (1, "Dr. Bob")]),
        ("<speaker> is a young chef named Bob.", [(0, "Bob")]),
        ("The woman on the left is named Lidi (<speaker>).", [(0, "Lidi")]),
        ("<speaker> says, 'Hello. My name is Lily.'", [(0, "Lily")]),
        ("<speaker>: 'Hi, I'm Lily.'", [(0, "Lily")]),
        ("<speaker> addresses <other_1> as 'Bob'.", [(1, "Bob")]),
        ("<speaker> is addressed by <other_1> as Bob.", [(0, "Bob")]),
        ("<speaker>, identified as Bob, sits.", [(0, "Bob")]),
        ("<speaker> is Lily.", [(0, "Lily")]),
        ("<speaker> is Canadian.", []),
        ("<speaker> is Lily's mother.", []),
        ("<speaker> called Bob yesterday.", []),
        ("<speaker> has a dog named Bob.", []),
        ("<speaker>'s name is not Bob.", []),
        ("<speaker>'s name is Unknown.", []),
        ("<speaker>'s sister's name is Lily.", []),
        ("<speaker> says, 'Lily, drink this.'", []),
    ],
)
def test_a_name_goes_to_the_slot_that_the_text_gives_it(text, names):
    assert list(dict.fromkeys(stated(text, {"Lily", "Bob"}.__contains__))) == names
