"""The tune of an English phrase, from its stresses and its punctuation."""

from core.phonetics.prosody import PitchTarget
from core.phonetics.words import Word, is_nucleus

_WH_WORDS = frozenset(("what", "where", "when", "why", "who", "whom", "whose", "which", "how"))
_LOW, _FLOOR, _DECLINE = -0.5, -4.5, 1.5  # semitones


def pitch_targets(phrase: list[Word], last: bool) -> list[PitchTarget]:
    """The points that the pitch passes through. `last` is true for the text's last phrase.

    Stressed syllables are high and the line drifts down. From the phrase's last stress it falls,
    rises for a yes-or-no question, or dips and lifts at a comma.
    """
    phones = [phone for word in phrase for phone in word.phones]
    peaks = [phone for phone in phones if is_nucleus(phone)]
    if not peaks:
        return [(phones[0].start, 0.0)]
    nucleus = next((peak for peak in reversed(peaks) if peak.stress == 1), peaks[-1])
    start, span = phones[0].start, max(phones[-1].end - phones[0].start, 1e-6)
    targets = [
        (
            (peak.start + peak.end) / 2,
            (_LOW, 3.0, 1.0)[peak.stress] - _DECLINE * (peak.start - start) / span,
        )
        for peak in peaks
        if peak.start < nucleus.start
    ]
    early, end = nucleus.start + 0.25 * (nucleus.end - nucleus.start), peaks[-1].end
    after = next((peak.start for peak in peaks if peak.start > nucleus.start), end)
    pause = phrase[-1].pause
    wh_question = phrase[0].text.lower().replace("’", "'").partition("'")[0] in _WH_WORDS
    if pause == "question" and not wh_question:
        return [*targets, (early, -2.0), (end, 6.0)]
    if pause == "comma" and not last:
        return [*targets, (early, 2.5), ((early + end) / 2, -1.5), (end, 1.5)]
    peak = 6.0 if pause == "exclamation" else 3.5
    return [*targets, (early, peak), (after, _FLOOR if after == end else -2.5), (end, _FLOOR)]
