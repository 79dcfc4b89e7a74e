"""Play a recording slower or faster at the same pitch, by waveform-similarity overlap-add.

FFmpeg's atempo was a tenth of a second out at quarter speed, and a phase vocoder smears bursts.
Here every piece comes from within `SLACK` of its true time.
"""

import numpy as np

from core.media.audio import Audio

HOP = 0.012  # seconds between pieces, each twice as long
SLACK = 0.007  # half the period of a low voice
PERIODIC = 0.75  # the likeness from one period to the next above which a sound has a pitch


def stretch(audio: Audio, speed: float) -> Audio:
    """At 0.25 it lasts four times as long."""
    hop, slack = round(HOP * audio.rate), round(SLACK * audio.rate)
    count = round(len(audio.samples) / speed)
    source = np.pad(audio.samples, (hop + slack, round(hop * (speed + 3)) + 2 * slack))
    window = np.hanning(2 * hop + 1)[:-1].astype(np.float32)
    result = np.zeros(count + 3 * hop, np.float32)
    chance = np.random.default_rng(0)
    start = slack - hop
    for place in range(0, count + hop, hop):
        earliest = round(place * speed)
        sequel = source[max(start + hop, 0) :][: 2 * hop]
        choices = source[earliest : earliest + 2 * (slack + hop)]
        likeness = np.correlate(choices, sequel) / np.sqrt(
            np.convolve(choices**2, np.ones(2 * hop, np.float32), "valid") * (sequel @ sequel)
            + 1e-12
        )
        start = earliest + int(likeness.argmax())
        if likeness.max() < PERIODIC:
            # Noise that is repeated at even steps would hum.
            start = earliest + int(chance.integers(2 * slack))
        result[place : place + 2 * hop] += window * source[start : start + 2 * hop]
    return Audio(result[hop : hop + count], audio.rate)
