"""Choose among the voices that the languages offer."""

from core.languages.accent import AccentCode
from core.languages.language import Language
from core.languages.registry import language_of, languages
from core.languages.voice import Voice, VoiceSet
from core.phonetics.words import Word
from core.runtime.errors import InputError


def all_voices() -> dict[str, Voice]:
    """The voices of every language, by name."""
    voice_sets = (each for language in languages() for each in _voice_sets(language))
    return {voice.name: voice for voice_set in voice_sets for voice in voice_set.voices}


def voices_for(accent: AccentCode) -> dict[str, Voice]:
    """The accent's voices by name, its default first."""
    voices = (voice for each in _voice_sets(language_of(accent)) for voice in each.voices)
    return {voice.name: voice for voice in voices if voice.accent == accent}


def voice_set_of(accent: AccentCode, voice: Voice | None = None) -> VoiceSet:
    """The rules of that voice, or else of the accent's default. Refuses an accent with no voice."""
    if not voices_for(accent):
        raise InputError(f"No voice speaks the accent {accent}; choose the voice none.")
    voice_sets = _voice_sets(language_of(accent))
    own = (each for each in voice_sets if voice and voice.name in [v.name for v in each.voices])
    return next(own, voice_sets[0])


def _voice_sets(language: Language) -> tuple[VoiceSet, ...]:
    return (language.voice_set, *language.voice_set.more) if language.voice_set else ()


def needs_chart_voice(word: Word, accent: AccentCode) -> bool:
    """Whether the word has a sound or a tone from the chart that its language lacks."""
    voice_set = language_of(accent).voice_set
    has_tones = voice_set is not None and voice_set.has_tones
    return any(phone.sound.composed or (phone.tone and not has_tones) for phone in word.phones)


def aligning_voice(accent: AccentCode) -> Voice | None:
    """The voice that is warped onto recordings, if the language has one and it is downloaded."""
    voice_set = language_of(accent).voice_set
    if not (voice_set and voice_set.aligns_recordings):
        return None
    voice = choose_voice(None, accent)
    return voice if voice.downloaded else None


def choose_voice(name: str | None, accent: AccentCode) -> Voice:
    """The voice of that name or, without a name, the accent's default."""
    voices = voices_for(accent)
    default = next(each for each in voice_set_of(accent).voices if each.accent == accent)
    name = (name or default.name).casefold()
    name = next((each.name for each in all_voices().values() if each.alias == name), name)
    if name in voices:
        return voices[name]
    cause = f"does not speak the accent {accent}" if name in all_voices() else "does not exist"
    raise InputError(f'The voice "{name}" {cause}; choose {", ".join(voices)} or none.')
