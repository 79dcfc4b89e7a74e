"""Samples training recordings so that the speakers are balanced."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from core.training.lipsync.recordings import TrainingRecording

_MAX_COUNTED = 120  # recordings; a speaker who has more is sampled no more often


class SpeakerSampler:
    """Weights each speaker by the square root of their recording count, so that none dominates."""

    def __init__(self, recordings: Sequence[TrainingRecording]) -> None:
        counts = Counter(recording.speaker for recording in recordings)
        weights = {
            speaker: min(count, _MAX_COUNTED) ** 0.5 / count for speaker, count in counts.items()
        }
        probabilities = np.array([weights[recording.speaker] for recording in recordings])
        self._recordings, self._probabilities = recordings, probabilities / probabilities.sum()

    def draw(self, count: int, random: Generator) -> list[TrainingRecording]:
        chosen = random.choice(len(self._recordings), count, p=self._probabilities)
        return [self._recordings[index] for index in chosen]
