"""Who is in the demo, what they say, and what is asked. seenit itself gets only the finished videos."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Portrait:
    package: str
    file: str
    mouth: tuple[int, int]
    lips: int
    """Half the width of the mouth, in pixels."""


@dataclass(frozen=True)
class Actor:
    voice: str
    portrait: Portrait | None
    """None for someone on the phone."""


# Public-domain photographs, by NASA and the US Navy, of Eileen Collins and Grace Hopper. The parts are invented.
CAST = {
    "Nora": Actor("en_US-ljspeech-medium", Portrait("skimage", "data/astronaut.png", (224, 146), 16)),
    "Helen": Actor("en_GB-cori-high", Portrait("matplotlib", "mpl-data/sample_data/grace_hopper.jpg", (266, 277), 34)),
    "Tom": Actor("en_US-john-medium", None),
}

# Names are given on the first day only, so the second day's words can be placed only by voice.
DAYS = {
    "first-day": [
        ("Nora", "Good morning, my name is Nora and I have just moved in upstairs."),
        ("Helen", "Welcome to the house, my name is Helen and I teach mathematics."),
        ("Nora", "I never drink coffee, because it gives me a headache."),
        ("Helen", "I drink three cups of coffee every morning before work."),
        (
            "Tom",
            "Hello everyone, my name is Tom and I am calling from the main station in the city where I work all week.",
        ),
    ],
    "second-day": [
        ("Helen", "I put the spare key in the blue box in the kitchen."),
        ("Nora", "Please remember that I am allergic to peanuts and to shellfish."),
        (
            "Tom",
            "I will arrive on Friday evening on the last train from the main station in the city when I finish work.",
        ),
        ("Helen", "I will bake a lemon cake for the party on Saturday."),
    ],
}

QUESTIONS = (
    "Who is allergic to peanuts?",
    "Should I make Nora a coffee?",
    "Where did Helen put the spare key?",
    "When will Tom arrive?",
    "What did the woman in the astronaut suit say about coffee?",
    "What is the name of Tom's dog?",
)
