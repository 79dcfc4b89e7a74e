"""Speech recognition by Whisper-base, with no prompt, to test whether a voice is understood."""

from collections.abc import Sequence
from typing import Any

from core.media.audio import Audio, resample
from core.runtime.downloads import Offline
from core.runtime.errors import InputError

MODEL = "openai/whisper-base"
START = ["<|startoftranscript|>", "<|en|>", "<|transcribe|>", "<|notimestamps|>"]


class WhisperRecogniser:
    def __init__(self) -> None:
        import torch

        try:
            import transformers
        except ImportError as error:
            raise InputError(
                "Evaluating the voice needs Whisper; run `pip install transformers` first."
            ) from error
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self.processor: Any = transformers.WhisperProcessor.from_pretrained(MODEL)
            self.model: Any = transformers.WhisperForConditionalGeneration.from_pretrained(
                MODEL, dtype=torch.bfloat16
            )
        except OSError as error:
            raise Offline(f"Cannot download {MODEL}; check the network connection.") from error
        self.model.requires_grad_(False)

    def transcribe(self, audio: Audio) -> str:
        tokens = self.model.generate(
            self._features(audio), language="en", task="transcribe", max_new_tokens=24
        )
        return self.processor.batch_decode(tokens, skip_special_tokens=True)[0].strip()

    def choose_word(self, audio: Audio, words: Sequence[str]) -> str:
        """Returns the word most likely to be the whole transcript, ignoring case and end mark."""
        import torch

        tokenizer = self.processor.tokenizer
        encoded = self.model.get_encoder()(self._features(audio))
        start = tokenizer.convert_tokens_to_ids(START)
        endings = tokenizer.convert_tokens_to_ids([".", "!", "?", tokenizer.eos_token])

        def likelihood(spelling: str) -> float:
            tokens = tokenizer.encode(" " + spelling, add_special_tokens=False)
            output = self.model(
                encoder_outputs=encoded, decoder_input_ids=torch.tensor([start + tokens])
            )
            probabilities = output.logits[0, len(start) - 1 :].double().softmax(-1)
            return float(
                probabilities[range(len(tokens)), tokens].prod() * probabilities[-1, endings].sum()
            )

        return max(words, key=lambda word: likelihood(word) + likelihood(word.capitalize()))

    def _features(self, audio: Audio) -> Any:
        samples = resample(audio, 16_000).samples
        inputs = self.processor(samples, sampling_rate=16_000, return_tensors="pt")
        return inputs.input_features.to(self.model.dtype)
