"""When each sound is said. Picture, captions and voice all read this."""

from dataclasses import dataclass

from core.phonetics.words import Accent, Phone, Word


@dataclass(frozen=True)
class Timeline:
    """Seconds of the output. Phones never overlap; the mouth rests wherever there is none."""

    words: tuple[Word, ...]
    duration: float
    accent: Accent = "us"

    @property
    def phones(self) -> tuple[Phone, ...]:
        return tuple(phone for word in self.words for phone in word.phones)
