import os
from pathlib import Path

import pytest

import core  # noqa: F401  It sets the environment that numpy and onnxruntime read on import.

os.environ["QT_QPA_PLATFORM"] = "offscreen"
REAL_TESTS = Path(__file__).parent / "real"


def pytest_addoption(parser):
    parser.addoption(
        "--real",
        action="store_true",
        help="also run tests/real, which use the real downloads and ../shared/data",
    )


def pytest_collection_modifyitems(config, items):
    """Run the real tests only with --real, and last, so that no other test meets their models."""
    real = [item for item in items if item.path.is_relative_to(REAL_TESTS)]
    items[:] = [item for item in items if not item.path.is_relative_to(REAL_TESTS)]
    if config.getoption("real"):
        items += real
    else:
        config.hook.pytest_deselected(items=real)


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    """Tests neither read nor fill the user's cache, except for those in tests/real."""
    os.environ["TONGUETIP_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["TONGUETIP_ITEM_CACHE"] = "off"  # for fixtures that several tests share


@pytest.fixture(autouse=True, scope="session")
def widget_application(qapp):
    """Drawing would otherwise start Qt without widgets, and a later window would abort."""


@pytest.fixture(autouse=True)
def own_data(tmp_path_factory, monkeypatch):
    """Each test starts with no settings, personal dictionary or autosave, and no finished items."""
    monkeypatch.setenv("TONGUETIP_ITEM_CACHE", str(tmp_path_factory.mktemp("items")))
    monkeypatch.setenv("TONGUETIP_DATA", str(tmp_path_factory.mktemp("data")))
