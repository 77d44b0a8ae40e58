"""The English words for what one person is to another."""

RELATIONS = (
    r"(?:(?:big|little|older|younger|best|old|new|twin|ex|step|half)[ -]?)?"
    r"(?:(?:grand)?(?:mother|father|son|daughter|ma|pa)|mum|mom|dad|brother|sister|wife|husband|partner|fianc\w+|aunt"
    r"|uncle|cousin|niece|nephew|(?:boy|girl)?friend|neighbou?r|(?:room|flat|class|team)mate|colleague|co-?worker|boss"
    r"|manager|assistant|teacher|student|doctor|dentist|coach|landlord|dog|cat)(?:-in-law)?"
)
CALLED = {
    word: relation
    for relation, words in {
        "mother": "mum mom mummy mommy",
        "father": "dad daddy",
        "grandmother": "grandma granny gran nana",
        "grandfather": "grandpa grandad granddad",
        "aunt": "auntie",
    }.items()
    for word in words.split()
}
"""What relatives are called to their faces."""

_COUNTERPARTS = [
    (set(one.split()), set(other.split()))
    for one, other in (
        ("mother father parent", "son daughter child"),
        ("grandmother grandfather grandparent", "grandson granddaughter grandchild"),
        ("aunt uncle", "niece nephew"),
        ("brother sister sibling", "brother sister sibling"),
        ("wife husband spouse", "wife husband spouse"),
        ("boyfriend girlfriend", "boyfriend girlfriend"),
        ("boss manager", "employee assistant"),
        ("teacher coach", "student pupil"),
        ("landlord", "tenant"),
        ("doctor dentist", "patient"),
    )
]


def plain(relation: str) -> str:
    """From "big Sister" and "Mum", "sister" and "mother"."""
    word = relation.lower().split()[-1]
    return CALLED.get(word, word)


def counterparts(relation: str) -> set[str]:
    """What someone may be to the one who is this to them."""
    word = plain(relation)
    pairs = [*_COUNTERPARTS, *(pair[::-1] for pair in _COUNTERPARTS)]
    return next((other for one, other in pairs if word in one), {word})
