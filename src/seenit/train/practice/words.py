"""What the practice households are made of. Each list is cut so that no name or value is in two splits."""

from dataclasses import dataclass


def _words(text: str) -> list[str]:
    return [word.replace("_", " ") for word in text.split()]


NAMES = _words("""
    Ada Boris Clara Dmitri Elena Farid Greta Hugo Irene Jonas Kate Leo Mina Nils Olga Pablo Quinn Rosa Sam Tara Umar
    Vera Walter Xenia Yusuf Zoe Alan Bianca Colin Dora Emil Fiona Gavin Hana Igor Julia Kenji Lucy Marco Nadia Oscar
    Petra Rafael Sofia Theo Ursula Victor Wendy Yara Zack Amir Bella Carlos Diana Eric Freya George Hilda Ivan Jade
    Karim Laura Milan Nina Omar Paula Ravi Sara Tobias Uma Vince Wanda Anton Bruno Celia Daniel Edith Felix Gina Henry
    Ines Jacob Kira Liam Maya Noah Orla Peter Rita Simon Tina Vik Agnes Basil Chloe Derek Esther Frank Gloria Hassan
""")


@dataclass(frozen=True)
class Trait:
    values: list[str]
    own: tuple[str, ...]
    """How people say it of themselves."""
    told: str
    asked: tuple[str, ...]
    holds: str
    """As in "the person who ..."."""
    checked: str
    changed: tuple[str, ...] = ()
    asked_of_before: str = ""


TRAITS = (
    Trait(
        _words("""Leeds Porto Lyon Oslo Dublin Turin Ghent Prague Bristol Vienna Malaga Geneva Krakow Bergen Munich
            Naples Lisbon Cardiff Zurich Seville Riga Boston Denver Osaka"""),
        ("I live in {value}.", "My home is in {value}.", "I have a flat in {value}."),
        "{who} lives in {value}.",
        ("Where does {who} live?", "Which city is home to {who}?"),
        "lives in {value}",
        "Does {who} live in {value}?",
        ("I have just moved to {value}.", "From today I live in {value}."),
        "Where did {who} live before moving?",
    ),
    Trait(
        _words("""nurse baker pilot lawyer dentist plumber teacher florist farmer chemist tailor driver banker
            painter surgeon butcher librarian carpenter journalist mechanic waiter judge barber gardener"""),
        ("I work as a {value}.", "I am a {value} by trade.", "I earn my living as a {value}."),
        "{who} works as a {value}.",
        ("What does {who} work as?", "What job does {who} have?"),
        "works as a {value}",
        "Does {who} work as a {value}?",
        ("I quit, and now I work as a {value}.", "I have a new job as a {value}."),
        "What did {who} work as before?",
    ),
    Trait(
        _words("""coffee cocoa lemonade cider milk espresso green_tea apple_juice cola ginger_beer kefir mint_tea
            soda tonic latte water orange_juice black_tea cappuccino kombucha chai iced_tea oat_milk ginger_ale"""),
        ("I always drink {value}.", "My favourite drink is {value}.", "I start each day with {value}."),
        "{who} always drinks {value}.",
        ("What does {who} drink?", "Which drink should I bring {who}?"),
        "drinks {value}",
        "Does {who} drink {value}?",
    ),
    Trait(
        _words("""cello flute piano violin guitar trumpet harp drums oboe banjo tuba organ clarinet ukulele bassoon
            horn saxophone accordion trombone mandolin viola harmonica recorder sitar"""),
        ("I play the {value}.", "I practise the {value} every night.", "My instrument is the {value}."),
        "{who} plays the {value}.",
        ("What does {who} play?", "Which instrument does {who} play?"),
        "plays the {value}",
        "Does {who} play the {value}?",
    ),
    Trait(
        _words("""cat dog parrot rabbit hamster tortoise goldfish pony canary ferret lizard goat duck snake mouse
            frog pigeon gecko donkey hedgehog budgie rat hen sheep"""),
        ("I have a pet {value}.", "My pet is a {value}.", "I keep a {value} as a pet."),
        "{who} has a pet {value}.",
        ("What pet does {who} have?", "Which animal does {who} keep?"),
        "has a pet {value}",
        "Does {who} have a pet {value}?",
    ),
    Trait(
        _words("""shed attic garage pantry cellar drawer wardrobe teapot hallway basket toolbox porch vase car
            bathroom desk mailbox greenhouse cupboard laundry suitcase kitchen study boot"""),
        ("I keep my spare key in the {value}.", "My spare key is in the {value}."),
        "{who} keeps a spare key in the {value}.",
        ("Where does {who} keep the spare key?", "Where is the spare key of {who}?"),
        "keeps a spare key in the {value}",
        "Does {who} keep the spare key in the {value}?",
        ("I moved my spare key to the {value}.", "My spare key is in the {value} now."),
        "Where did {who} keep the spare key before?",
    ),
)

FOODS = _words("""olives mushrooms prawns cheese liver garlic onions peanuts oysters cabbage tofu raisins beans curry
    sushi pickles spinach lentils anchovies beetroot lamb celery figs noodles""")
TASTES = {
    True: ("I love {food}.", "I could eat {food} every day.", "I never get tired of {food}."),
    False: ("I can't stand {food}.", "I never eat {food}.", "Please keep {food} away from me."),
}
ASKED_OF_TASTE = ("Does {who} like {food}?", "Should I serve {who} {food}?")

TIES = ("boss", "landlord", "mentor", "coach", "godparent")
TIES_TOLD = ("{other} is my {tie}.", "My {tie} is {other}.")
TIE_CLAIMED = "I am {who}'s {tie}."

SMALL_TALK = (
    "Has anyone seen {who} today?",
    "I had lunch with {who}.",
    "Say hello to {who} for me.",
    "Where does {who} work these days?",
    "I owe {who} a drink.",
    "I have never been to where {who} lives.",
)

OPENINGS = ("Before I forget to tell you.", "Here is something about me.", "You may want to know this.")
