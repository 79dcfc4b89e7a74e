"""Tests with the real voices, models, drawings, scans and recordings: `./run test --real`.

They use only the command and the files that it writes, so they outlast changes to the engine.
"""

import os
from pathlib import Path

import pytest

DATA = Path(__file__).parents[3] / "shared" / "data"
# This is read during collection, before `own_cache` replaces it. Empty means the usual folder.
USER_CACHE = os.environ.get("TONGUETIP_CACHE", "")


@pytest.fixture(autouse=True, scope="module")
def user_cache(own_cache, tmp_path_factory):
    """Downloads stay in the user's cache, so that each is fetched only once."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TONGUETIP_CACHE", USER_CACHE)
        # Module fixtures run before `own_data`, and must not read the user's dictionary either.
        patch.setenv("TONGUETIP_DATA", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session")
def data():
    """The folder of other people's material, which is not part of the project."""
    if not DATA.is_dir():
        pytest.skip("there is no ../shared/data beside the checkout")
    return DATA
