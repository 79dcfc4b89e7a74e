import runpy
from dataclasses import replace

from core.languages.en import guessing
from core.languages.en.accents import ACCENTS
from core.languages.en.arpabet import CODES
from core.languages.en.inventory import SOUNDS


def test_a_sound_added_to_the_inventory_does_not_change_a_guess(monkeypatch):
    american = replace(ACCENTS[0], phonemes=(*ACCENTS[0].phonemes, "ɾ"))
    monkeypatch.setattr("core.languages.en.accents.ACCENTS", (american, *ACCENTS[1:]))
    monkeypatch.setitem(SOUNDS.own, "ɾ", replace(SOUNDS["d"], symbol="ɾ"))
    monkeypatch.setitem(CODES, "ɾ", "DX")
    guess = runpy.run_path(guessing.__file__)["guess"]  # as if imported after the addition
    assert "".join(segment.symbol for segment in guess("snorthwick")) == "snɔɹθwɪk"
