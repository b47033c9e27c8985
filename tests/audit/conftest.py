import json

import pytest

FERRY, MUSEUM = "The ferry sails at noon, from pier 4.", 'The "Old Mill" museum opened in 1974.'
ROWS = [
    ("When does it sail?", [FERRY, MUSEUM], "The ferry sails at noon [1]."),
    ("Which pier?", [FERRY], "The ferry sails from pier 9."),
    ("How old is it?", [FERRY, MUSEUM], "The museum opened in 1974 [1]."),
    ("Who built it?", [MUSEUM], "I don't know."),
    ("Is there a cafe?", [MUSEUM], ""),
    ("What does it cost?", [], "Tickets cost $5."),
]


@pytest.fixture
def rows():
    return [dict(zip(("question", "sources", "answer"), row, strict=True)) for row in ROWS]


@pytest.fixture
def log(file):
    def write(rows, name="log.jsonl"):
        return file(name, "".join(f"{json.dumps(row)}\n" for row in rows))

    return write
