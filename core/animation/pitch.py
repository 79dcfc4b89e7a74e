"""The tune of a text, from its stresses and its punctuation, for the caption's pitch line."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.animation.timeline import Timeline
from core.phonetics.inventory import is_nucleus
from core.phonetics.words import Word

_WH_WORDS = frozenset(("what", "where", "when", "why", "who", "whom", "whose", "which", "how"))
_LOW, _FLOOR, _DECLINE = -0.5, -4.5, 1.5
_GLIDE = 0.03  # seconds over which the corners are rounded

Target = tuple[float, float]


def pitch_contour(timeline: Timeline, times: ArrayLike) -> NDArray[np.float64]:
    """Semitones about the middle of the voice, and NaN where nothing is said.

    Stressed syllables are high and the line drifts down. From a phrase's last stress it falls,
    rises for a yes-or-no question, or dips and lifts at a comma.
    """
    at = np.asarray(times, float)
    pitch = np.full(at.shape, np.nan)
    phrase: list[Word] = []
    for index, word in enumerate(timeline.words):
        phrase.append(word)
        last = index == len(timeline.words) - 1
        if word.pause or last:
            inside = (at >= phrase[0].phones[0].start) & (at <= word.phones[-1].end)
            when, height = zip(*_targets(phrase, last), strict=True)
            near = at[inside, None] + np.linspace(-_GLIDE, _GLIDE, 7) / timeline.speed
            pitch[inside] = np.interp(near, when, height).mean(axis=-1)
            phrase = []
    return pitch


def _targets(phrase: list[Word], last: bool) -> list[Target]:
    phones = [phone for word in phrase for phone in word.phones]
    peaks = [phone for phone in phones if is_nucleus(phone)]
    if not peaks:
        return [(phones[0].start, 0.0)]
    accent = next((peak for peak in reversed(peaks) if peak.stress == 1), peaks[-1])
    start, span = phones[0].start, max(phones[-1].end - phones[0].start, 1e-6)
    targets = [
        (
            (peak.start + peak.end) / 2,
            (_LOW, 3.0, 1.0)[peak.stress] - _DECLINE * (peak.start - start) / span,
        )
        for peak in peaks
        if peak.start < accent.start
    ]
    early, end = accent.start + 0.25 * (accent.end - accent.start), peaks[-1].end
    after = next((peak.start for peak in peaks if peak.start > accent.start), end)
    pause = phrase[-1].pause
    asks_what = phrase[0].text.lower().replace("’", "'").partition("'")[0] in _WH_WORDS
    if pause == "question" and not asks_what:
        return [*targets, (early, -2.0), (end, 6.0)]
    if pause == "comma" and not last:
        return [*targets, (early, 2.5), ((early + end) / 2, -1.5), (end, 1.5)]
    peak = 6.0 if pause == "exclamation" else 3.5
    return [*targets, (early, peak), (after, _FLOOR if after == end else -2.5), (end, _FLOOR)]
