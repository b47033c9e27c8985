"""One table, and one text, in every format."""

import csv
import html
import io
import json
import re

import docx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Table

import rte_mln
from rte_mln.documents.files import document_in
from rte_mln.documents.units import read_text, read_units
from rte_mln.text.mapped import Mapped

NAMES = ["Leeds", "York", "Old Sarum", "Kelder", "Varde North", "Ostby", "Port Aurel"]
HEADERS = ["staff", "rent", "opening year", "vans", "floor area", "manager"]
VALUES = st.one_of(
    st.integers(1, 99_999).map("{:,}".format),
    st.integers(1, 999).map("${}.50".format),
    st.sampled_from(["Mira Holt", "Jon Aker", "R&D", "12%"]),
)


@st.composite
def tables(draw):
    headers = draw(st.lists(st.sampled_from(HEADERS), min_size=2, max_size=4, unique=True))
    names = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=5, unique=True))
    return [["name", *headers], *([name, *(draw(VALUES) for _ in headers)] for name in names)]


def as_markdown(rows):
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])


def as_csv(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


def as_spaces(rows):
    return "\n".join("".join(cell.ljust(15) for cell in row) for row in rows)


def as_json(rows):
    return json.dumps([dict(zip(rows[0], row, strict=True)) for row in rows[1:]])


def as_html(rows):
    lines = ("<tr>" + "".join(f"<td>{html.escape(cell)}" for cell in row) for row in rows)
    return f"<table>{''.join(lines)}</table>"


def from_word(document):
    file = io.BytesIO()
    document.save(file)
    return document_in(file, "a.docx")


def as_word(rows):
    document = docx.Document()
    for cells, row in zip(document.add_table(len(rows), len(rows[0])).rows, rows, strict=True):
        for cell, text in zip(cells.cells, row, strict=True):
            cell.text = text
    return from_word(document)


def from_pdf(*parts, **pages):
    file = io.BytesIO()
    SimpleDocTemplate(file).build(list(parts), **pages)
    return document_in(file, "a.pdf")


WRITERS = {
    "markdown": as_markdown,
    "csv": as_csv,
    "titled csv": lambda rows: "sep=;\nBranches\n\n" + as_csv(rows, delimiter=";"),
    "spaces": as_spaces,
    "json": as_json,
    "html": as_html,
    "word": as_word,
    "unruled pdf": lambda rows: from_pdf(Table(rows)),
    "ruled pdf": lambda rows: from_pdf(Table(rows, style=[("GRID", (0, 0), (-1, -1), 1, "black")])),
}


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
@settings(max_examples=12, suppress_health_check=[HealthCheck.too_slow])
@given(tables())
def test_each_cell_comes_back_with_its_row_and_header(write, rows):
    cells = (unit.cell for unit in read_units(write(rows)) if unit.cell)
    found = {(cell.row.text, cell.column.text): cell.value.text for cell in cells}
    written = {
        (name, header): value
        for name, *values in rows[1:]
        for header, value in zip(rows[0][1:], values, strict=True)
    }
    assert {key: value for key, value in found.items() if key[1] != "name"} == written


# Each makes one visible word, in some markup.
SHAPES = [
    *("{} ", "{}. ", "\n\n{}", "\n# {}\n", "\n- {}\n", "\n    - {}\n", "\n> {}\n", "**{}** "),
    *("\n| {} | 1 |\n|---|---|\n", "\n| 2 | {} | 3 |\n", "\n{},4\n", "\n5\t{}\n", "`{}` ", '"{}. '),
    *("\n```\n{}\n", "\n~~~\n{}\n", "<b>{}</b> ", "\n<div>{}\n", "<td>{} ", "\n7. {}\n", "[{}] "),
    *('\n{{"key": "{}"}}\n', '\n{{"{}": [', "\n{}\n===\n", "\n<script>\n\n{} ", "\n<!-- \n\n{} "),
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(SHAPES), min_size=1, max_size=8))
def test_every_visible_word_lies_in_a_unit_or_under_a_warning(shapes):
    words = [f"Wq{chr(97 + number)}z" for number in range(len(shapes))]
    text = "".join(shape.format(word) for shape, word in zip(shapes, words, strict=True))
    units, warnings = read_text(Mapped.verbatim(text))
    read = " ".join(f"{unit.reading.text} {unit.cell and unit.cell[3:5]}" for unit in units).lower()
    assert warnings or all(word.lower() in read for word in words)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("less_than.pdf", "was > 5 mg a day. Scores were low when a<b and high when c>d"),
        ("entity.docx", "R&amp;D [see](this) ~~x~~ $5 - 5 degrees is the low. The fee is *20*."),
        ("cp1252.html", "The fee is £20."),
        ("spans.html", "harbour"),
    ],
)
def test_a_file_keeps_its_own_words(cases, name, words):
    text = rte_mln.read_document(cases / "files" / name)
    assert words in " ".join(unit.own.text for unit in read_units(text))


@pytest.mark.parametrize(
    ("name", "message"),
    [("password_AES-256.pdf", "needs a password"), ("unclosed-lists.html", "limit of 100 levels")],
)
def test_a_refusal_names_its_cause(full, cases, name, message):
    with pytest.raises(rte_mln.BadInputError, match=message):
        full.check("It rained.", rte_mln.read_document(cases / "files" / name))


def test_evidence_names_its_page_and_running_lines_part_no_sentence(full):
    def margins(canvas, document):
        canvas.drawString(70, 810, "Harbour report")
        canvas.drawString(70, 30, f"Page {document.page}")

    pages = [Paragraph("The tug is red. The ferry does not"), PageBreak()]
    pages.append(Paragraph("sail on Sundays. The pier has 12 berths."))
    text = from_pdf(*pages, onFirstPage=margins, onLaterPages=margins)
    result = full.check("The ferry does not sail on Sundays. The pier has 12 berths.", text)
    assert result.entails
    quotations = [claim.evidence[0] for claim in result.claims]
    assert [one.page for one in quotations] == [1, 2]
    assert all(text[one.start : one.end] == one.text for one in quotations)


def test_what_cannot_be_read_is_a_warning_of_the_prediction(full):
    blank = from_pdf(
        Paragraph("The tug is red."), PageBreak(), PageBreak(), Paragraph("It is old.")
    )
    sources = {"a.pdf": blank, "b.html": "<div>Fees rose.<script>go()<p>Fees fell."}
    sources["c.csv"] = "Town,Opened\nLeeds,03/04/2021\n"
    warnings = full.check("The tug is red.", sources).warnings
    assert [re.findall(r"^\w\.\w+|text layer: 2|<script>|03/04/2021", one) for one in warnings] == [
        ["a.pdf", "text layer: 2"],
        ["b.html", "<script>"],
        ["c.csv", "03/04/2021"],
    ]


def test_only_what_bears_on_a_claim_is_quoted(full, samples):
    report = rte_mln.read_document(samples / "report.txt")
    (claim,) = full.check("The harbour authority approved the budget.", report).claims
    assert claim.evidence
    assert not any("pier" in one.text or "tug" in one.text for one in claim.evidence)


def test_word_counts_its_own_numbers():
    document = docx.Document()
    for text, style in [("Pay.", "List Number"), ("Note.", None), ("Leave.", "List Number")]:
        document.add_paragraph(text, style)
    assert [unit.number for unit in read_units(from_word(document))] == ["1.", "", "2."]
