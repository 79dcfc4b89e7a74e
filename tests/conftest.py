import os

import pytest

import core  # noqa: F401  It sets the environment that numpy and onnxruntime read on import.

os.environ["QT_QPA_PLATFORM"] = "offscreen"


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    """Tests neither read nor fill the user's cache."""
    os.environ["TONGUETIP_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True)
def own_data(tmp_path_factory, monkeypatch):
    """Each test starts with no settings, personal dictionary or autosave."""
    monkeypatch.setenv("TONGUETIP_DATA", str(tmp_path_factory.mktemp("data")))
