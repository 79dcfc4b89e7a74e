import subprocess
import sys

import msgspec
import pytest

from core.render.look import HIGHLIGHT_ON_DARK, colours_of
from core.render.options import DEFAULT_CUES, DEFAULT_GROUND, DEFAULT_HIGHLIGHT, LookOptions
from core.runtime.folders import RESOURCES


def test_unset_cues_are_the_usual_ones_but_an_empty_set_is_none():
    assert LookOptions().shown_cues == DEFAULT_CUES
    assert not LookOptions(cues=frozenset()).shown_cues


def test_unset_colours_are_the_defaults_and_suit_a_dark_background():
    light, dark = colours_of(LookOptions()), colours_of(LookOptions(ground="navy"))
    assert (light.ground.name(), light.highlight.name()) == (DEFAULT_GROUND, DEFAULT_HIGHLIGHT)
    assert dark.highlight.name() == HIGHLIGHT_ON_DARK
    assert dark.ink.lightness() > light.ink.lightness()


@pytest.mark.parametrize("stored", [{"size": [8, 8]}, {"ink": "red; x"}, {"view": "top"}])
def test_stored_options_are_checked(stored):
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert(stored, LookOptions)


def test_the_options_load_without_qt():
    code = "import sys, core.render.options; sys.exit('PySide6' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=RESOURCES.parent, check=True)


def test_a_chosen_highlight_is_kept_on_a_dark_background_even_if_it_is_the_default():
    look = LookOptions(ground="navy", highlight=DEFAULT_HIGHLIGHT)
    assert colours_of(look).highlight.name() == DEFAULT_HIGHLIGHT
