"""The words and sentences that a voice is tested on."""

import random
from pathlib import Path

VOCABULARY_SIZE = 3000
MINIMAL_PAIRS = (
    ("ship", "sheep"), ("think", "sink"), ("vest", "west"), ("light", "right"), ("bit", "beat"),
    ("full", "fool"), ("bed", "bad"), ("cap", "cup"), ("pen", "pin"), ("late", "let"),
    ("coat", "caught"), ("fan", "van"), ("pack", "back"), ("time", "dime"), ("coat", "goat"),
    ("sip", "zip"), ("chair", "share"), ("jet", "yet"), ("three", "tree"), ("they", "day"),
    ("sin", "sing"), ("heat", "eat"), ("mouth", "mouse"), ("glass", "grass"), ("bag", "back"),
)  # fmt: skip
SENTENCES = (
    "The children walked to school in the rain.",
    "Please put the blue cup on the kitchen table.",
    "My brother bought a new jacket last week.",
    "Could you tell me the way to the station?",
    "She usually drinks orange juice with her breakfast.",
    "We watched the ships sail out of the bay.",
    "There is nothing better than a warm bath.",
    "His father works in a large hospital near the river.",
    "I think the weather will change on Thursday.",
    "The young teacher read a short story to the class.",
    "How much sugar do you want in your coffee?",
    "They found a little bird behind the garden wall.",
    "Turn left at the church, and then cross the bridge.",
    "Our village is very quiet in the winter.",
    "He forgot to lock the front door again.",
    "It was a pleasure to meet your family.",
    "The boy threw the ball over the fence.",
    "Fresh bread always smells good in the morning.",
    "Nobody knew why the train had stopped.",
    "You should measure the room before you buy a carpet.",
)


def common_words() -> list[str]:
    """Returns common words of one or two syllables and at least three letters.

    They are the commonest in PocketSphinx's language model, in a fixed random order. Results are
    reported on the first hundred, so tune only on the second half.
    """
    import pocketsphinx

    decoder = pocketsphinx.Decoder(loglevel="FATAL")
    model = decoder.get_lm()
    entries = [line.split() for line in Path(decoder.config["dict"]).read_text().splitlines()]
    entries = [entry for entry in entries if entry[0].isalpha()]
    entries.sort(key=lambda entry: -model.prob(entry[:1]))
    words = [
        word
        for word, *phones in entries[:VOCABULARY_SIZE]
        if len(word) >= 3 and 1 <= sum(phone[0] in "AEIOU" for phone in phones) <= 2
    ]
    random.Random(0).shuffle(words)
    return words
