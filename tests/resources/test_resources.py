import asyncio
import errno
import hashlib
import io
import random
import tarfile
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import nltk
import pytest

from rte_common.io import progress
from rte_common.io.files import atomic_text
from rte_mln.errors import ResourceError
from rte_mln.resources import cache, conda_archive, fetching
from rte_mln.resources.catalogue import RESOURCES, locate
from rte_mln.resources.requiring import require

CONTENT = b"buy [similar] purchase :: 12.0\n" * 1000


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("RTE_MLN_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("RTE_MLN_DATA", raising=False)
    monkeypatch.delenv("RTE_MLN_OFFLINE", raising=False)
    monkeypatch.setattr(nltk.data, "path", [])
    monkeypatch.setattr(fetching, "_RETRY_SECONDS", (0, 0))


@pytest.fixture
def server(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.requests += 1
            self.send_response(self.server.statuses.pop() if self.server.statuses else 200)
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            self.wfile.write(self.server.body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        http.requests, http.body, http.statuses = 0, CONTENT, []
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{http.server_port}/verbocean.txt"
        local = replace(RESOURCES["verbocean"], url=url, sha256=hashlib.sha256(CONTENT).hexdigest())
        monkeypatch.setitem(RESOURCES, "verbocean", local)
        yield http
        http.shutdown()


def test_first_runs_at_once_download_once(server):
    with ThreadPoolExecutor(4) as pool:
        paths = list(pool.map(require, ["verbocean"] * 4))
    assert {path.read_bytes() for path in paths} == {CONTENT}
    assert server.requests == 1


@pytest.mark.parametrize("body", [CONTENT[:100], CONTENT.upper()], ids=["cut", "altered"])
def test_a_bad_download_leaves_nothing_and_can_be_repeated(server, body):
    server.body = body
    with pytest.raises(ResourceError, match="rte-mln resources fetch verbocean"):
        require("verbocean")
    assert locate("verbocean") is None
    server.body = CONTENT
    assert require("verbocean").read_bytes() == CONTENT


def test_offline_downloads_nothing_and_a_model_refuses_to_run(server, monkeypatch, cli):
    monkeypatch.setenv("RTE_MLN_OFFLINE", "1")
    assert "verbocean is missing" in cli("query", "A.", "B.", "--model", "backoff", status=1)
    assert server.requests == 0


def test_a_busy_server_is_asked_again_even_in_a_notebook(server):
    async def cell():
        return require("verbocean")

    server.statuses = [503, 503]
    assert asyncio.run(cell()).read_bytes() == CONTENT


def test_a_corpus_is_fetched_through_a_proxy(server, monkeypatch):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("rte/README", "pairs")
    server.body = packed.getvalue().ljust(len(CONTENT), b"\0")
    pinned = {
        "url": "http://127.0.0.1:9/rte.zip",
        "sha256": hashlib.sha256(server.body).hexdigest(),
    }
    monkeypatch.setitem(RESOURCES, "rte", replace(RESOURCES["rte"], **pinned))
    for name in ("RTE_MLN_SOURCE", "no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{server.server_port}")
    assert (require("rte") / "README").read_text() == "pairs"


def test_only_the_blocks_of_our_corpora_are_decoded(tmp_path, monkeypatch):
    package, chance = tmp_path / "nltk_data.tar.bz2", random.Random(0)
    sizes = {"wordnet": 250_000, "brown": 900_000, "verbnet": 0, "lin_thesaurus": 10, "rte": 99_000}
    contents = {corpus: chance.randbytes(size) for corpus, size in sizes.items()}
    with tarfile.open(package, "w:bz2", compresslevel=1) as archive:
        for corpus, content in contents.items():
            member = tarfile.TarInfo(f"lib/nltk_data/corpora/{corpus}/README")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    del contents["brown"]
    layout = conda_archive.survey(package, [f"corpora/{name}" for name in contents])
    assert len(layout.blocks) <= 6
    monkeypatch.setenv("RTE_MLN_SOURCE", "conda-forge")
    monkeypatch.setattr(fetching, "_download_conda_package", lambda *_: package)
    monkeypatch.setattr(conda_archive, "pinned_layout", lambda: layout)
    corpora = require("rte").parent.iterdir()
    assert {path.name: (path / "README").read_bytes() for path in corpora} == contents


def test_a_read_only_cache_is_called_that(monkeypatch):
    def refuse(**_):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(cache, "TemporaryFile", refuse)
    with pytest.raises(ResourceError, match="the cache is read-only"):
        require("verbocean")


def test_progress_off_a_terminal_is_a_line_now_and_then(monkeypatch, caplog, capsys):
    caplog.set_level("INFO", "entgraph")
    assert sum(progress.progress(range(1000), "Adding")) == 499_500
    assert caplog.messages == []
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 1e-9)
    list(progress.progress(range(3), "Adding"))
    assert caplog.messages[0].startswith("Adding:")
    assert "\r" not in capsys.readouterr().err


def test_a_failed_write_keeps_the_earlier_output(tmp_path):
    (output := tmp_path / "out.txt").write_text("earlier")
    with (
        pytest.raises(OSError, match=r"out\.txt: cannot write this file: disk full"),
        atomic_text(output) as stream,
    ):
        stream.write("half")
        raise OSError("disk full")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]
