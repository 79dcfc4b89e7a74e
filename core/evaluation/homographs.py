"""`evaluate homographs`: the accuracy of the homograph model on held-out sentences."""

from collections import Counter
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from core.languages.en.accents import AMERICAN
from core.languages.en.homographs import WEIGHTS, HomographWeights, rank, readings_of
from core.runtime.progress import QUIET, Progress
from core.training.homographs import HELD_OUT_FOLD, HomographExample, wikipedia_examples


def evaluate_homographs(data: Path, progress: Progress = QUIET) -> str:
    examples, weights = list(wikipedia_examples(data, progress)), load_file(WEIGHTS)["weights"]
    training_counts = Counter((e.word, e.answer) for e in examples if e.fold != HELD_OUT_FOLD)
    held_out = [example for example in examples if example.fold == HELD_OUT_FOLD]
    commonest = {word: answer for (word, answer), _ in reversed(training_counts.most_common())}
    baseline = np.mean([commonest.get(example.word) == example.answer for example in held_out])
    return (
        f"Homographs read right, in {len(held_out)} sentences that were not trained on\n"
        f"  this model                      {accuracy(held_out, weights):.1%}\n"
        f"  each word's commonest reading   {baseline:.1%}"
    )


def accuracy(examples: list[HomographExample], weights: HomographWeights) -> float:
    best = [rank(readings_of(e.word, AMERICAN), e.tokens, e.index, weights)[0] for e in examples]
    return float(
        np.mean([predicted == e.answer for predicted, e in zip(best, examples, strict=True)])
    )
