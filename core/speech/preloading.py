"""Open a voice on another thread, while a command does its other preparations."""

from threading import Thread

from core.languages.voice import Voice
from core.speech import kokoro, piper
from core.speech.stages import open_prepared_stages


def preload_voice(voice: Voice) -> None:
    """This downloads and writes nothing, and leaves a voice alone until it has been used once."""
    names = list(kokoro.STAGES if voice.style else piper.STAGES)
    Thread(target=open_prepared_stages, args=(voice.model, names), name="voice").start()
