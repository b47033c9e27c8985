"""Compile WordNet, VerbNet and Lin's thesaurus into one indexed file, since they load slowly."""

import json
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias
from xml.etree import ElementTree

from rte_common.io.progress import progress
from rte_mln.features.lexicons.wordnet_files import wordnet_entries
from rte_mln.resources.requiring import require

NEIGHBOURS = 20
_Entry: TypeAlias = tuple[str, str, Any]
_LIN_HEADWORD = re.compile(r'^\(("[^"]+"|\S+) \(desc ', re.MULTILINE)
_LIN_NEIGHBOUR = re.compile(r"\n(.*)\t(.+)")


def compile_index(path: Path) -> None:
    """Write rows of section, key and JSON value."""
    entries = chain(
        wordnet_entries(require("wordnet")),
        _verbnet(require("verbnet")),
        _lin(require("lin_thesaurus")),
    )
    encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
    rows = (
        (section, key, encode(value))
        for section, key, value in progress(entries, "Indexing lexicons", unit=" entries")
    )
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(
            "CREATE TABLE entries (section, key, value, PRIMARY KEY (section, key)) WITHOUT ROWID"
        )
        database.executemany("INSERT OR IGNORE INTO entries VALUES (?, ?, ?)", rows)


def _verbnet(folder: Path) -> Iterator[_Entry]:
    """A member of a subclass is a member of its top class too."""
    classes = defaultdict(set)
    for file in folder.glob("*.xml"):
        top = ElementTree.parse(file).getroot()
        for node in (top, *top.iter("VNSUBCLASS")):
            for member in node.iter("MEMBER"):
                classes[member.attrib["name"].replace("_", " ")].add(node.attrib["ID"])
    for verb, names in classes.items():
        yield "verbnet", verb, sorted(names)


def _lin(folder: Path) -> Iterator[_Entry]:
    """The files list each headword's neighbours by falling similarity."""
    for pos in "nva":
        text = (folder / f"sim{pos.upper()}.lsp").read_text("latin-1")
        for entry in text.split("\n))"):
            if headword := _LIN_HEADWORD.search(entry):
                yield f"lin {pos}", headword[1].strip('"'), _neighbours(entry, headword.end())


def _neighbours(entry: str, start: int) -> dict[str, float]:
    neighbours: dict[str, float] = {}
    for line in _LIN_NEIGHBOUR.finditer(entry, start):
        neighbours.setdefault(line[1].strip('"').lower(), round(float(line[2]), 4))
        if len(neighbours) == NEIGHBOURS:
            break
    return neighbours
