"""Play a recording slower or faster at the same pitch, by waveform-similarity overlap-add.

FFmpeg's atempo was a tenth of a second out at quarter speed, and a phase vocoder smears bursts.
Here every piece comes from within `TOLERANCE` of its true time.
"""

import numpy as np

from core.media.audio import Audio

HOP = 0.012  # seconds between pieces, each twice as long
TOLERANCE = 0.007  # half the period of a low voice
PERIODIC = 0.75  # a sound has a pitch if one period correlates this well with the next


def stretch(audio: Audio, speed: float) -> Audio:
    """The recording at another speed. At 0.25 it lasts four times as long."""
    hop, slack = round(HOP * audio.rate), round(TOLERANCE * audio.rate)
    count = round(len(audio.samples) / speed)
    source = np.pad(audio.samples, (hop + slack, round(hop * (speed + 3)) + 2 * slack))
    window = np.hanning(2 * hop + 1)[:-1].astype(np.float32)
    result = np.zeros(count + 3 * hop, np.float32)
    random = np.random.default_rng(0)
    start = slack - hop
    for place in range(0, count + hop, hop):
        earliest = round(place * speed)
        continuation = source[max(start + hop, 0) :][: 2 * hop]
        candidates = source[earliest : earliest + 2 * (slack + hop)]
        similarity = np.correlate(candidates, continuation) / np.sqrt(
            np.convolve(candidates**2, np.ones(2 * hop, np.float32), "valid")
            * (continuation @ continuation)
            + 1e-12
        )
        start = earliest + int(similarity.argmax())
        if similarity.max() < PERIODIC:
            # Noise that is repeated at even steps would hum.
            start = earliest + int(random.integers(2 * slack))
        result[place : place + 2 * hop] += window * source[start : start + 2 * hop]
    return Audio(result[hop : hop + count], audio.rate)
