import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from core.runtime.downloads import Download, Offline, fetch, hub_address
from core.runtime.errors import Cancelled
from core.runtime.progress import Progress

CONTENT = bytes(range(256)) * 3000
BODIES = {
    "/whole": CONTENT,
    "/cut": CONTENT[:1000],
    "/other": CONTENT[::-1],
    "/model/resolve/main/file": CONTENT,
    "/longer": CONTENT * 2,
}


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        if self.path == "/ranges":
            self.send_range()
            return
        self.send_response(200 if self.path in BODIES else 404)
        self.end_headers()
        self.wfile.write(BODIES.get(self.path, b""))

    def send_range(self):
        """Promise the rest of the file, and hang up when the next allowance is spent."""
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.server.starts.append(start)
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(CONTENT) - start))
        self.end_headers()
        self.wfile.write(CONTENT[start:][: next(self.server.allowances, None)])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    monkeypatch.setenv("TONGUETIP_CACHE", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    server = HTTPServer(("127.0.0.1", 0), Hub)
    server.requests, server.starts, server.allowances = 0, [], iter(())
    thread = threading.Thread(target=server.serve_forever, args=(0.01,))
    thread.start()
    yield server
    server.shutdown()
    thread.join()
    server.server_close()


def download_from(hub, path="/whole"):
    url = f"http://127.0.0.1:{hub.server_port}{path}"
    return Download(url, hashlib.sha256(CONTENT).hexdigest(), len(CONTENT), "voices/model.bin")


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
def test_a_broken_download_says_why_and_is_not_taken_for_the_file(hub, path, cause):
    with pytest.raises(Offline, match=cause):
        fetch(download_from(hub, path))
    assert not download_from(hub).path.exists()


def test_a_download_that_breaks_off_goes_on_where_it_stopped(hub):
    hub.allowances = iter([1000, 5000, 0])
    with pytest.raises(Offline, match="broke off"):
        fetch(download_from(hub, "/ranges"))
    assert fetch(download_from(hub, "/ranges")).read_bytes() == CONTENT
    assert hub.starts == [0, 1000, 6000, 6000]


def test_a_cancelled_download_is_resumed(hub):
    def cancel(task, done):
        raise Cancelled

    with pytest.raises(Cancelled):
        fetch(download_from(hub, "/ranges"), Progress(cancel))
    assert fetch(download_from(hub, "/ranges")).read_bytes() == CONTENT
    assert hub.starts[1] > 0


@pytest.mark.parametrize("path", ["/ranges", "/whole"])
@pytest.mark.parametrize("size", [1000, len(CONTENT), 2 * len(CONTENT)])
def test_a_damaged_part_is_replaced_whether_or_not_the_server_resumes(hub, tmp_path, path, size):
    (tmp_path / "voices").mkdir()
    (tmp_path / "voices" / "model.bin.part").write_bytes(bytes(size))
    assert fetch(download_from(hub, path)).read_bytes() == CONTENT


def test_two_callers_at_once_share_one_download(hub):
    with ThreadPoolExecutor() as pool:
        paths = list(pool.map(fetch, [download_from(hub)] * 3))
    assert paths[0].read_bytes() == CONTENT and hub.requests == 1


@pytest.mark.parametrize("damaged", [b"", CONTENT[:10], bytes(len(CONTENT))], ids=len)
def test_a_damaged_file_in_the_cache_is_fetched_again(hub, damaged):
    fetch(download_from(hub)).write_bytes(damaged)
    assert fetch(download_from(hub)).read_bytes() == CONTENT


def test_a_mirror_without_the_pinned_revision_gives_its_main_branch(hub):
    assert fetch(download_from(hub, f"/model/resolve/{'a' * 40}/file")).read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("", "https://huggingface.co"),
        (" ", "https://huggingface.co"),
        ("mirror.example", "https://mirror.example"),
        ('"http://mirror.example/" ', "http://mirror.example"),
    ],
)
def test_the_mirror_is_understood_as_people_type_it(monkeypatch, typed, meant):
    monkeypatch.setenv("HF_ENDPOINT", typed)
    assert hub_address() == meant


@pytest.mark.parametrize("typed", ["htp://127.0.0.1", "http://127.0.0.1:x", "http://[", "://"])
def test_a_mirror_that_is_no_address_is_named(hub, monkeypatch, typed):
    monkeypatch.setenv("HF_ENDPOINT", typed)
    monkeypatch.setenv("no_proxy", "*")
    with pytest.raises(Offline, match="HF_ENDPOINT"):
        fetch(replace(download_from(hub), url=f"{hub_address()}/file"))


def test_without_a_network_only_the_cache_answers(hub):
    download = download_from(hub)
    fetch(download)
    hub.shutdown()
    hub.server_close()
    assert fetch(download).read_bytes() == CONTENT
    with pytest.raises(Offline, match="check the network"):
        fetch(replace(download, name="another"))
