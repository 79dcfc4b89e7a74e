"""Which pairs the quiz asks about, and the voices that say them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from core.animation.timeline import Timeline
from core.lesson.lesson import SILENT, Item, SpeechSettings
from core.media.audio import Audio
from core.pipeline.contrast import half_names, is_same_sound, subject_of
from core.pipeline.performance import Performance
from core.pipeline.synthesis import NoVoice, synthesise
from core.runtime.progress import Fallback, Progress
from core.speech.voices import choose_voice, voice_set_of, voices_for

MOST_VOICES = 3

# How the student tells the halves apart: by ear or, in a silent lesson, by the mouth.
Question = Literal["listen", "watch"]


def question_of(item: Item, both: Sequence[Performance]) -> Question | None:
    """None if no fair question can be asked, as of "right" and "write"."""
    timelines = [each.timeline for each in both]
    recorded = [said.is_recorded for said in item.utterances]
    if len(both) != 2 or subject_of(timelines, recorded) == "speaker":
        return None
    first, second = (timeline.phones for timeline in timelines)
    same_sounds = len(first) == len(second) and all(map(is_same_sound, first, second))
    if not all(each.audio for each in both):
        return None if same_sounds else "watch"
    same_prosody = [(p.stress, p.tone) for p in first] == [(p.stress, p.tone) for p in second]
    is_named = subject_of(timelines, recorded) != "sounds" and any(half_names(timelines, recorded))
    return None if same_sounds and same_prosody and not is_named else "listen"


@dataclass
class QuizVoices:
    """Says a pair in several voices. One that cannot be had is tried once, and then passed over."""

    speech: SpeechSettings
    progress: Progress
    missing: dict[str, str]  # why each such voice cannot be had

    def sounds(self, item: Item, both: Sequence[Performance]) -> list[list[Audio]]:
        """For each half, its sound in each voice. The halves always have the same speakers."""
        recorded = [said.is_recorded for said in item.utterances]
        halves = []
        for performance, is_recorded in zip(both, recorded, strict=True):
            assert performance.audio
            # A recording beside a synthetic voice would give the answer away.
            own = [performance.audio] * (all(recorded) or not is_recorded)
            halves.append(self._with_other_voices(performance.timeline, own))
        count = min(map(len, halves))
        return [half[:count] for half in halves]

    def _with_other_voices(self, timeline: Timeline, own: list[Audio]) -> list[Audio]:
        if self.speech.voice == SILENT or not (voices := voices_for(timeline.accent)):
            return own
        chosen = self.speech.voice if timeline.accent == self.speech.accent else None
        usual, sounds = choose_voice(chosen, timeline.accent).name, [*own]
        # Voices of another model than the default's would be a large download for a small gain.
        others = [v.name for v in voice_set_of(timeline.accent).voices if v.name in voices]
        for name in [*dict.fromkeys([usual, *others])][len(own) :]:
            if len(sounds) == MOST_VOICES:
                break
            audio = self._said_by(name, timeline)
            # Sounds of the chart have one voice, whichever is asked for.
            if audio and not any(np.array_equal(audio.samples, each.samples) for each in sounds):
                sounds.append(audio)
        return sounds

    def _said_by(self, name: str, timeline: Timeline) -> Audio | None:
        if name not in self.missing:
            speech = replace(self.speech, accent=timeline.accent, voice=name)
            try:
                return synthesise(speech, timeline, self.progress)
            except NoVoice as error:
                self.missing[name] = error.cause
        self.progress.warn(
            Fallback(f"The quiz does without the voice {name}. {self.missing[name]}")
        )
        return None
