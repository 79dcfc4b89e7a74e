"""Train and evaluate the homograph model on the Wikipedia homograph data."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, groupby, islice
from operator import itemgetter
from pathlib import Path
from zlib import crc32

import numpy as np
from safetensors.numpy import load_file, save_file

from core.phonetics.homographs import SLOTS, WEIGHTS, Weights, rank, readings_of, slots
from core.phonetics.lexicon import plain_letters
from core.phonetics.tables import rows_by, table
from core.phonetics.tokens import Token, tokenise
from core.runtime.errors import InputError
from core.runtime.files import replacing
from core.runtime.progress import QUIET, Progress

FOLDS = 10
HELD_OUT = 0
_EPOCHS, _RATE, _DROPOUT = 12, 0.12, 0.25
_CLASSROOM_REPEATS, _WORDS_A_FRAME = 2, 4


@dataclass(frozen=True)
class Example:
    tokens: list[Token]
    index: int
    answer: int  # the right reading's place among its word's
    fold: int

    @property
    def word(self) -> str:
        return self.tokens[self.index].text.lower()


def train(data: Path, out: Path, progress: Progress = QUIET) -> None:
    """One tenth of the sentences is left out, for `evaluate`."""
    examples = [*wikipedia(data, progress), *list(classroom()) * _CLASSROOM_REPEATS]
    weights = fit([example for example in examples if example.fold != HELD_OUT], progress)
    with replacing(out) as draft:
        save_file({"weights": weights.astype(np.float16)}, draft)


def evaluate(data: Path, progress: Progress = QUIET) -> str:
    examples, weights = list(wikipedia(data, progress)), load_file(WEIGHTS)["weights"]
    seen = Counter((e.word, e.answer) for e in examples if e.fold != HELD_OUT)
    held = [example for example in examples if example.fold == HELD_OUT]
    commonest = {word: answer for (word, answer), _ in reversed(seen.most_common())}
    baseline = np.mean([commonest.get(example.word) == example.answer for example in held])
    return (
        f"Homographs read right, in {len(held)} sentences that were not trained on\n"
        f"  this model                      {accuracy(held, weights):.1%}\n"
        f"  each word's commonest reading   {baseline:.1%}"
    )


def accuracy(examples: list[Example], weights: Weights) -> float:
    best = [rank(readings_of(e.word, "us"), e.tokens, e.index, weights)[0] for e in examples]
    return float(np.mean([place == e.answer for place, e in zip(best, examples, strict=True)]))


def fit(examples: list[Example], progress: Progress = QUIET) -> Weights:
    """Softmax regression by AdaGrad, hiding a share of the weights from each step."""
    rows = [
        (
            [np.array(places) for places in slots(readings_of(e.word, "us"), e.tokens, e.index)],
            e.answer,
        )
        for e in examples
    ]
    random = np.random.default_rng(0)
    weights, squares = np.zeros(SLOTS), np.full(SLOTS, 0.1)
    for epoch in range(_EPOCHS):
        progress.report("Training", epoch / _EPOCHS)
        for row in random.permutation(len(rows)):
            choices, answer = rows[row]
            kept = random.random(max(map(len, choices))) > _DROPOUT
            choices = [places[kept[: len(places)]] for places in choices]
            scores = np.array([weights[places].sum() for places in choices])
            odds = np.exp(scores - scores.max())
            slopes = odds / odds.sum() - (np.arange(len(choices)) == answer)
            for places, slope in zip(choices, slopes, strict=True):
                squares[places] += slope**2
                np.subtract.at(weights, places, _RATE * slope / np.sqrt(squares[places]))
    return weights


def wikipedia(data: Path, progress: Progress = QUIET) -> Iterator[Example]:
    """`start` and `end` count bytes. A sentence's fold depends on its text alone."""
    answers = {
        label: place
        for _, readings in groupby(table("homographs"), itemgetter("word"))
        for place, row in enumerate(readings)
        for label in row["labels"].split()
    }
    path = data / "train.tsv"
    try:
        with path.open(encoding="utf-8", newline="") as file:
            rows = [
                (
                    row["sentence"].encode(),
                    int(row["start"]),
                    int(row["end"]),
                    answers[row["wordid"]],
                )
                for row in csv.DictReader(file, delimiter="\t")
            ]
    except (OSError, KeyError, ValueError, TypeError) as error:
        raise InputError(
            f"Cannot read {path} ({error}); name the folder of the Wikipedia homograph data."
        ) from error
    for count, (sentence, start, end, answer) in enumerate(rows):
        progress.report("Reading sentences", count / len(rows))
        before, word, after = (
            part.decode(errors="ignore")
            for part in (sentence[:start], sentence[start:end], sentence[end:])
        )
        yield _example(before, word, after, answer, crc32(sentence) % FOLDS)


def classroom() -> Iterator[Example]:
    """Our own short sentences, of the kind that lessons have and an encyclopedia lacks."""
    kinds = {
        word: [r.kinds for r in readings_of(word, "us")] for word in rows_by("homographs", "word")
    }
    pairs = cycle(
        word
        for word, each in kinds.items()
        if sorted(each) == [("noun",), ("verb",)] and word[-1] != "s"
    )
    for row in table("homograph_sentences"):
        general = row["reading"] == "any"
        for sentence in row["sentences"].split(" | "):
            before, _, after = sentence.partition("_")
            for word in islice(pairs, _WORDS_A_FRAME) if general else [row["word"]]:
                answer = kinds[word].index((row["word"],)) if general else int(row["reading"])
                yield _example(before, word if before else word.capitalize(), after, answer, -1)


def _example(before: str, word: str, after: str, answer: int, fold: int) -> Example:
    """The word is marked by a stand-in, so that it is found again after numbers are written out."""
    mark = "Qqzzq" if word[0].isupper() else "qqzzq"
    text = re.sub(
        r"[^\w\s.,;:!?'\"’“”()$£€%&–—-]|[^\x00-\u024f’“”€–—]", " ", f"{before} {mark} {after}"
    )
    tokens = tokenise(text, "us")
    index = [token.text for token in tokens].index(mark)
    tokens[index] = Token(plain_letters(word), tokens[index].pause)
    return Example(tokens, index, answer, fold)
