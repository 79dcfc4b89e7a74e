"""Where the product keeps its own files."""

import os
from pathlib import Path

import platformdirs

RESOURCES = Path(__file__).parents[2] / "resources"
EXAMPLES = RESOURCES.parent / "projects"


def cache_folder() -> Path:
    """Return the folder of downloads and indexes, all of which can be made again."""
    return Path(os.environ.get("TONGUETIP_CACHE") or platformdirs.user_cache_dir("tonguetip"))


def data_folder() -> Path:
    """Return the folder of the user's settings, personal dictionary and autosaves."""
    return Path(os.environ.get("TONGUETIP_DATA") or platformdirs.user_data_dir("tonguetip"))
