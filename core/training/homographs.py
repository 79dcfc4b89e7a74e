"""Trains the homograph model on the Wikipedia homograph data."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, groupby, islice
from operator import itemgetter
from pathlib import Path
from zlib import crc32

import numpy as np
from safetensors.numpy import save_file

from core.languages.en.accents import AMERICAN
from core.languages.en.homographs import SLOTS, HomographWeights, feature_slots, readings_of
from core.languages.en.lexicon import plain_letters
from core.languages.en.tables import read_table, rows_by
from core.languages.en.tokeniser import tokenise
from core.languages.tokens import Token
from core.runtime.errors import InputError
from core.runtime.files import atomic_write
from core.runtime.progress import QUIET, Progress

FOLDS = 10
HELD_OUT_FOLD = 0
_EPOCHS, _LEARNING_RATE, _DROPOUT = 12, 0.12, 0.25
_CLASSROOM_REPEATS, _WORDS_PER_TEMPLATE = 2, 4


@dataclass(frozen=True)
class HomographExample:
    tokens: list[Token]
    index: int
    answer: int  # the index of the correct pronunciation among those of the word
    fold: int

    @property
    def word(self) -> str:
        return self.tokens[self.index].text.lower()


def train_homographs(data: Path, out: Path, progress: Progress = QUIET) -> None:
    """Trains on nine tenths of the sentences. The rest are held out for evaluation."""
    examples = [
        *wikipedia_examples(data, progress),
        *list(classroom_examples()) * _CLASSROOM_REPEATS,
    ]
    weights = fit([example for example in examples if example.fold != HELD_OUT_FOLD], progress)
    with atomic_write(out) as draft:
        save_file({"weights": weights.astype(np.float16)}, draft)


def fit(examples: list[HomographExample], progress: Progress = QUIET) -> HomographWeights:
    """Fits a softmax regression by AdaGrad, with dropout on the features."""
    rows = [
        (
            [
                np.array(features)
                for features in feature_slots(readings_of(e.word, AMERICAN), e.tokens, e.index)
            ],
            e.answer,
        )
        for e in examples
    ]
    random = np.random.default_rng(0)
    weights, squared_gradients = np.zeros(SLOTS), np.full(SLOTS, 0.1)
    for epoch in range(_EPOCHS):
        progress.report("Training", epoch / _EPOCHS)
        for row in random.permutation(len(rows)):
            choices, answer = rows[row]
            kept = random.random(max(map(len, choices))) > _DROPOUT
            choices = [features[kept[: len(features)]] for features in choices]
            scores = np.array([weights[features].sum() for features in choices])
            odds = np.exp(scores - scores.max())
            gradients = odds / odds.sum() - (np.arange(len(choices)) == answer)
            for features, gradient in zip(choices, gradients, strict=True):
                squared_gradients[features] += gradient**2
                np.subtract.at(
                    weights,
                    features,
                    _LEARNING_RATE * gradient / np.sqrt(squared_gradients[features]),
                )
    return weights


def wikipedia_examples(data: Path, progress: Progress = QUIET) -> Iterator[HomographExample]:
    """Reads `train.tsv`, in which `start` and `end` are byte offsets.

    A sentence's fold depends only on its text.
    """
    answers = {
        label: index
        for _, readings in groupby(read_table("homographs"), itemgetter("word"))
        for index, row in enumerate(readings)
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
        yield _make_example(before, word, after, answer, crc32(sentence) % FOLDS)


def classroom_examples() -> Iterator[HomographExample]:
    """Yields our own short sentences, of the kind that lessons have and an encyclopedia lacks."""
    kinds = {
        word: [r.kinds for r in readings_of(word, AMERICAN)]
        for word in rows_by("homographs", "word")
    }
    noun_verb_words = cycle(
        word
        for word, each in kinds.items()
        if sorted(each) == [("noun",), ("verb",)] and word[-1] != "s"
    )
    for row in read_table("homograph_sentences"):
        is_template = row["reading"] == "any"
        for sentence in row["sentences"].split(" | "):
            before, _, after = sentence.partition("_")
            for word in (
                islice(noun_verb_words, _WORDS_PER_TEMPLATE) if is_template else [row["word"]]
            ):
                answer = kinds[word].index((row["word"],)) if is_template else int(row["reading"])
                yield _make_example(
                    before, word if before else word.capitalize(), after, answer, -1
                )


def _make_example(before: str, word: str, after: str, answer: int, fold: int) -> HomographExample:
    """Tokenises a sentence, and finds the homograph among the tokens.

    A placeholder stands in for the word, so that it can be found after numbers are spelled out.
    """
    placeholder = "Qqzzq" if word[0].isupper() else "qqzzq"
    text = re.sub(
        r"[^\w\s.,;:!?'\"’“”()$£€%&–—-]|[^\x00-\u024f’“”€–—]",
        " ",
        f"{before} {placeholder} {after}",
    )
    tokens = tokenise(text, AMERICAN)
    index = [token.text for token in tokens].index(placeholder)
    tokens[index] = Token(plain_letters(word), tokens[index].pause)
    return HomographExample(tokens, index, answer, fold)
