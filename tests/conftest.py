import io
import json
import os
import shutil
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared" / "data"
if SHARED.exists():
    os.environ.setdefault("RTE_MLN_DATA", str(SHARED))

settings.register_profile("quick", derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data():
    """The folder of benchmarks that the project may not redistribute."""
    folder = Path(os.environ.get("RTE_MLN_DATA", SHARED))
    if not folder.exists():
        pytest.skip("needs the benchmark folder: set RTE_MLN_DATA")
    return folder


@pytest.fixture(scope="session")
def samples():
    return ROOT / "datasets" / "samples"


@pytest.fixture(scope="session")
def cases():
    """Small inputs that were once misread or misjudged."""
    return ROOT / "tests" / "cases"


@pytest.fixture
def file(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write


@pytest.fixture(scope="session")
def full():
    import rte_mln

    return rte_mln.load()


@pytest.fixture(scope="session")
def hybrid():
    """The shipped model, on its pinned encoder. A failure to load that fails the test."""
    import rte_mln

    if os.environ.get("RTE_MLN_SKIP_ENCODER"):
        pytest.skip("RTE_MLN_SKIP_ENCODER is set")
    return rte_mln.load("hybrid")


@pytest.fixture
def pairs(samples):
    return samples / "pairs.csv"


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run the command in this process. Returns its output, parsed if it is JSON."""
    from rte_mln.cli import main

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["rte-mln", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main()
        output, errors = capsys.readouterr()
        assert stopped.value.code == status, errors
        if status:
            return errors
        if "--json" not in arguments:
            return output
        objects = [json.loads(line) for line in output.splitlines()]
        return objects[0] if len(objects) == 1 else objects

    return run


@pytest.fixture(scope="session")
def spawn():
    """Start the command in a process of its own."""

    def start(*arguments, **environment):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        command = [sys.executable, "-m", "rte_mln", *map(str, arguments)]
        # A run in the background ignores Ctrl-C, and its children would inherit that.
        hear = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        return subprocess.Popen(
            command, text=True, env=os.environ | environment, preexec_fn=hear, **pipes
        )

    return start


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    firefox, chromium = os.environ.get("RTE_MLN_FIREFOX"), shutil.which("chromium")
    if not (firefox or chromium):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        if firefox:
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=firefox)
        else:
            yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture(scope="session")
def pdf():
    """The bytes of a PDF of one page, with these lines as its text layer."""

    def write(*lines):
        from matplotlib.figure import Figure

        figure, content = Figure(), io.BytesIO()
        for number, line in enumerate(lines):
            figure.text(0.05, 0.9 - number / 20, line)
        figure.savefig(content, format="pdf")
        return content.getvalue()

    return write
