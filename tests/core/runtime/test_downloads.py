import hashlib
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from core.runtime.downloads import Download, Offline, fetch
from core.runtime.errors import Cancelled
from core.runtime.progress import Progress

CONTENT = bytes(range(256)) * 3000
BODIES = {
    "/whole": CONTENT,
    "/cut": CONTENT[:1000],
    "/other": CONTENT[::-1],
    "/longer": CONTENT * 2,
}


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(200 if self.path in BODIES else 404)
        self.end_headers()
        self.wfile.write(BODIES.get(self.path, b""))

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    monkeypatch.setenv("TONGUETIP_CACHE", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    server = HTTPServer(("127.0.0.1", 0), Hub)
    server.requests = 0
    thread = threading.Thread(target=server.serve_forever, args=(0.01,))
    thread.start()
    yield server
    server.shutdown()
    thread.join()
    server.server_close()


def download_from(hub, path="/whole"):
    url = f"http://127.0.0.1:{hub.server_port}{path}"
    return Download(url, hashlib.sha256(CONTENT).hexdigest(), len(CONTENT), "voices/model.bin")


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_a_file_is_downloaded_once_with_progress(hub):
    shares = []
    path = fetch(download_from(hub), Progress(lambda task, done: shares.append(done)))
    assert path.read_bytes() == CONTENT
    assert len(shares) > 1 and shares == sorted(shares) and shares[-1] == 1
    assert fetch(download_from(hub)) == path
    assert hub.requests == 1


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/cut", "broke off"),
        ("/other", "not the expected file"),
        ("/longer", "not the expected file"),
        ("/missing", "Not Found"),
    ],
)
def test_a_broken_download_says_why_and_leaves_nothing(hub, tmp_path, path, cause):
    with pytest.raises(Offline, match=cause):
        fetch(download_from(hub, path))
    assert not files_in(tmp_path)


def test_cancelling_leaves_nothing(hub, tmp_path):
    def cancel(task, done):
        raise Cancelled

    with pytest.raises(Cancelled):
        fetch(download_from(hub), Progress(cancel))
    assert not files_in(tmp_path)


def test_a_file_cut_short_in_the_cache_is_fetched_again(hub):
    fetch(download_from(hub)).write_bytes(CONTENT[:10])
    assert fetch(download_from(hub)).read_bytes() == CONTENT


def test_without_a_network_only_the_cache_answers(hub):
    download = download_from(hub)
    fetch(download)
    hub.shutdown()
    hub.server_close()
    assert fetch(download).read_bytes() == CONTENT
    with pytest.raises(Offline, match="check the network"):
        fetch(replace(download, name="another"))
