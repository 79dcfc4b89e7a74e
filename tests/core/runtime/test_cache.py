import os

import numpy as np
import pytest

from core.media.picture_cache import cached_picture


@pytest.mark.parametrize("kept", [0, 1000])
def test_a_damaged_picture_is_drawn_again(tmp_path, monkeypatch, kept):
    monkeypatch.setenv("TONGUETIP_CACHE", str(tmp_path))
    picture = np.full((200, 200, 4), 7, np.uint8)
    cached_picture("key", lambda: picture)
    (path,) = tmp_path.rglob("*.npy")
    path.write_bytes(path.read_bytes()[:kept].ljust(path.stat().st_size if kept else 0, b"\0"))
    assert np.array_equal(cached_picture("key", lambda: picture), picture)
    assert np.array_equal(cached_picture("key", lambda: picture * 0), picture)


def test_a_layer_takes_little_room_and_outlasts_those_that_are_not_used(tmp_path, monkeypatch):
    monkeypatch.setenv("TONGUETIP_CACHE", str(tmp_path))
    monkeypatch.setattr("core.media.picture_cache.TOTAL_BYTES", 3100)
    layer = np.zeros((200, 300, 4), np.uint8)
    empty, layer[20:30, 50:80] = layer.copy(), 9
    for key in ("used", "unused"):
        cached_picture(key, lambda: layer)
        for path in tmp_path.rglob("*.npy"):
            os.utime(path, (0, path.stat().st_mtime - 60))
    cached_picture("used", pytest.fail)
    cached_picture("empty", lambda: empty)
    assert np.array_equal(cached_picture("used", pytest.fail), layer)
    assert np.array_equal(cached_picture("empty", pytest.fail), empty)
    assert len(list(tmp_path.rglob("*.npy"))) == 2
