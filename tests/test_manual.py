"""The manual's examples run, and its links lead somewhere."""

import doctest
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

import rte_mln
from rte_mln import mln

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "datasets" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# A block's language may be followed by the name of the file that the reader saves it as.
BLOCK = re.compile(r"^```(\w+)(?: ([\w.]+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)
WITH_EXAMPLES = [page for page in PAGES if re.search("```(sh|python)", page.read_text("utf-8"))]


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_examples_run(page, cli, tmp_path, monkeypatch):
    """A block marked `output` holds lines that the command before it prints."""
    shutil.copytree(ROOT / "datasets", tmp_path / "datasets")
    monkeypatch.chdir(tmp_path)
    names, printed = {}, ""
    for language, name, code in BLOCK.findall(page.read_text("utf-8")):
        if name:
            Path(name).write_text(code, "utf-8")
        elif language == "python":
            exec(code, names)
            for test in re.findall(r"^def (test_\w+)", code, re.M):
                names[test]()
        elif language == "output":
            assert all(line in " ".join(printed.split()) for line in code.splitlines()), printed
        elif language == "sh":
            for command in re.findall(r"(?:^|&& )rte-mln (.*)", code.replace("\\\n", ""), re.M):
                printed = cli(*shlex.split(command, comments=True))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            assert re.search(
                f"^#+ {anchor.replace('-', '.')}$", target.read_text("utf-8"), re.I | re.M
            )


@pytest.mark.parametrize("package", [rte_mln, mln], ids=lambda package: package.__name__)
def test_every_public_name_has_an_example_that_runs(package, monkeypatch):
    monkeypatch.chdir(ROOT)
    for name in package.__all__:
        public = getattr(package, name)
        names = vars(sys.modules[public.__module__]).copy()
        example = doctest.DocTestParser().get_doctest(public.__doc__, names, name, None, 0)
        failed, tried = doctest.DocTestRunner().run(example)
        assert (name, failed, tried > 0) == (name, 0, True)
