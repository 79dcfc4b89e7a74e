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
