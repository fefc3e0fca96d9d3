"""Downloads, from a loopback server that serves the copies in ../shared."""

import json
import threading
from contextlib import suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from explorer.corpus.corpus import Part
from explorer.errors import Refusal
from explorer.reading import public
from explorer.work import finish


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.asked.append(self.path)
        data = server.alter((server.folder / self.path[1:]).read_bytes())
        self.send_response(server.status)
        self.send_header("Content-Length", str(len(data) + server.missing))
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(data[:20_000])
            server.flowing.wait(30)
            self.wfile.write(data[20_000:])

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(shared, tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.folder, server.asked, server.flowing = shared / "data", [], threading.Event()
    server.status, server.alter, server.missing = 200, bytes, 0
    server.flowing.set()
    server.listed = public.catalogue()
    root = f"http://127.0.0.1:{server.server_port}"
    local = {
        name: replace(entry, files=[replace(f, url=f"{root}/{name}/{f.name}") for f in entry.files])
        for name, entry in server.listed.items()
    }
    monkeypatch.setattr(public, "catalogue", lambda: local)
    monkeypatch.setattr(public, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.flowing.set()
    server.shutdown()
    server.server_close()


def kept(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_the_catalogue_pins_the_published_files(server):
    assert json.loads((server.folder / "downloads.json").read_text()) == {
        name: [{"copy": f"{name}/{f.name}", "url": f.url, "sha256": f.sha256} for f in entry.files]
        for name, entry in server.listed.items()
    }


@pytest.mark.parametrize(
    ("name", "tested", "start", "label"),
    [
        ("reviews", 0, "So there is no way", "negative"),
        ("poems", 104, "with pale blue berries", "positive"),
        ("banking77", 3_080, "I am still waiting on my card", "card arrival"),
        ("languages", 0, "Maria sagte", "German"),
    ],
)
def test_a_set_opens_as_listed(tmp_path, name, tested, start, label):
    entry, corpus = public.catalogue()[name], finish(public.fetch(name)).corpus
    assert (corpus.name, len(corpus)) == (entry.title, entry.texts)
    assert corpus.parts == (None,) * (entry.texts - tested) + (Part.TEST,) * tested
    assert sorted(corpus.class_named) == sorted(entry.classes.values())
    assert corpus.texts[0].startswith(start) and corpus.labels[0] == (label,)
    assert entry.credit in corpus.description and entry.licence in corpus.description
    assert sum(path.stat().st_size for path in kept(tmp_path)) == entry.size


def test_only_what_is_missing_or_damaged_is_downloaded(server, tmp_path):
    first = finish(public.fetch("poems")).corpus
    finish(public.fetch("poems"))
    (tmp_path / "cache/poems/test.tsv").write_text("damaged")
    assert finish(public.fetch("poems")).corpus.texts == first.texts
    assert server.asked == ["/poems/train.tsv", "/poems/test.tsv", "/poems/test.tsv"]


@pytest.mark.parametrize(
    ("fault", "value", "cause"),
    [
        ("status", 404, "HTTP error 404"),
        ("status", 503, "HTTP error 503"),
        ("alter", bytes.upper, "checksum"),
        ("alter", lambda data: data * 9, "checksum"),
        ("missing", 100, "connection"),
    ],
)
def test_a_bad_download_is_refused_and_not_kept(server, tmp_path, fault, value, cause):
    setattr(server, fault, value)
    with pytest.raises(Refusal, match=cause):
        finish(public.fetch("poems"))
    assert not kept(tmp_path)


def test_offline_only_a_cached_set_opens(server):
    finish(public.fetch("poems"))
    server.shutdown()
    server.server_close()
    assert len(finish(public.fetch("poems")).corpus) == 996
    with pytest.raises(Refusal, match="offline"):
        finish(public.fetch("reviews"))


def test_a_silent_server_is_given_up(server, monkeypatch):
    server.flowing.clear()
    monkeypatch.setattr(public, "TIMEOUT_SECONDS", 0.05)
    with pytest.raises(Refusal, match="connection"):
        finish(public.fetch("poems"))


def test_a_stalled_download_keeps_yielding_and_can_be_cancelled(server, tmp_path):
    server.flowing.clear()
    before, work = set(threading.enumerate()), public.fetch("poems")
    share = next(progress.share for progress in work if progress.share)
    assert 0 < share < 0.5
    assert [next(work).share for _ in range(5)] == [share] * 5
    work.close()
    server.flowing.set()
    for thread in set(threading.enumerate()) - before:
        thread.join(30)
        assert not thread.is_alive()
    assert not kept(tmp_path)
    assert server.asked == ["/poems/train.tsv"]


def test_a_cache_that_cannot_be_written_is_refused(tmp_path):
    (tmp_path / "cache").write_text("A file in the folder's place")
    with pytest.raises(Refusal, match="Cannot keep"):
        finish(public.fetch("poems"))


def test_an_unknown_set_is_refused():
    with pytest.raises(Refusal, match="reviews, poems, banking77, languages"):
        finish(public.fetch("novels"))
