"""What the markup of a source is read as saying."""

import json

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from reportlab.pdfgen.canvas import Canvas

import rte_mln
from rte_mln.documents.units import read_units

SALES = ["The sales of North is 120.", "The staff of North is 300."]


def readings(source):
    return [unit.reading.text for unit in read_units(source)]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<p>It has 500<sup>1</sup> residents.</p>", ["It has 500¹ residents."]),
        ("It has 500<sup>1</sup> residents.", ["It has 500¹ residents."]),
        (
            "| Service | Latency (ms) |\n|---|---|\n| Search | 120 |",
            ["The latency (ms) of Search is 120."],
        ),
        (
            "Sold in millions of homes\n\nModel,Ports\nAlpha,4",
            ["Sold in millions of homes", "The ports of Alpha is 4."],
        ),
        ("Leeds,1200,5\nYork,340,2", ["Leeds: 1200", "Leeds: 5", "York: 340", "York: 2"]),
        ("<?xml version='1.0'?><order><id>12</id><qty>3</qty></order>", ["id: 12", "qty: 3"]),
        ("<p>Add <math><mfrac><mn>1</mn><mn>2</mn></mfrac></math> cup.</p>", ["Add 1/2 cup."]),
        ("<!-- saved --><html><style>.a{display:none}</style><p class=a>Old<p>New", ["New"]),
        ("<html><style>.a{display:none}.a.on{display:block}</style><p class='a on'>New", ["New"]),
        ("<div>Logo</div>\n\n# Fees\n\nIt is $5.", ["Logo", "Fees", "It is $5."]),
        ("The box is 5*3*2 cm.", ["The box is 5×3×2 cm."]),
        ("<div><![CDATA[The fee is $5.]]></div>", ["The fee is $5."]),
        ("<div>If a <![ b. The fee is $5.</div>", ["If a <![ b. The fee is $5.</div>"]),
        ("The fee is <s>$9</s> $5.", ["The fee is $5."]),
        ("Sales 1,200\nCosts 3,400", ["Sales 1,200", "Costs 3,400"]),
        ("Founded\t1998\nOwner\tAnn Lee", ["Founded: 1998", "Owner: Ann Lee"]),
        (json.dumps({"verdict": "<b>not</b> _safe_"}), ["The verdict is not safe."]),
        ("Region,Sales,Staff\nNorth,120,300\n", SALES),
        ('Region;Sales;Staff\r\n"North";120;"300"\r\n', SALES),
        (
            "Place,Totals,\nRegion,Sales,Staff\nNorth,120,300",
            ["The totals sales of North is 120.", "The totals staff of North is 300."],
        ),
        ("Region\tSales\tStaff\nNorth\t120\t300", SALES),
        (
            "Sales rose, and fell\nStaff left, and came",
            ["Sales rose, and fell", "Staff left, and came"],
        ),
        (
            "<h1></h1><table><tr><th>Region<th>Sales<th>Staff\n\n<tr><td>North<td>120<td>300</table>",
            SALES,
        ),
        ("| Region | Sales |\n|---|---|\n| North | 120 | Shut |", [SALES[0], "North: Shut"]),
        (
            "<table><tr><th>Founded<td>1998<tr><th>Owner<td>Ann Lee</table>",
            ["Founded: 1998", "Owner: Ann Lee"],
        ),
        (
            "<table><tr><th>Region<th>Sales<th>Staff<tr><td rowspan=2>North<td>120<td>300"
            "<tr><td colspan=2>lost</table>",
            [*SALES, "The sales of North is lost.", "The staff of North is lost."],
        ),
    ],
)
def test_markup_neither_hides_words_nor_joins_them(source, expected):
    assert readings(source) == expected


def test_a_letter_with_commas_is_no_table():
    letter = "Dear Mr Smith, Mrs Jones\nYour refund of $40 was approved, thanks\nRegards, Tom"
    assert not any(unit.cell for unit in read_units(letter))


def test_pages_keep_their_own_headings_and_tables(tmp_path):
    canvas = Canvas(str(tmp_path / "rooms.pdf"))
    for number in (1, 2, 3):
        canvas.drawString(60, 800, f"Room {number}")
        canvas.drawString(60, 740, f"It seats {number}0 people.")
        canvas.showPage()
    for rows in (
        ["City Staff Sites", "Leeds 4 2", "York 5 1"],
        ["Crop Price Stock", "Rice 9 7", "Oats 3 8"],
    ):
        for line, row in enumerate(rows):
            for column, cell in enumerate(row.split()):
                canvas.drawString(60 + 120 * column, 600 - 16 * line, cell)
        canvas.showPage()
    canvas.save()
    found = readings(rte_mln.read_document(tmp_path / "rooms.pdf"))
    assert {"Room 2", "Room 3", "The price of Rice is 9."} <= set(found)


def test_a_row_of_a_csv_file_is_quoted_whole():
    source = 'Town,Motto\n"Ashby, Leics","Say ""aye"""\n'
    (unit,) = read_units(source)
    assert unit.reading.text == 'The motto of Ashby, Leics is Say "aye".'
    assert source[slice(*unit.span)] == source.splitlines()[1][1:-1]


def test_a_word_file_keeps_its_controls_boxes_and_header(tmp_path):
    def paragraph(text):
        return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"

    box = f"<w:txbxContent>{paragraph('The fee is 5')}{paragraph('10 staff')}</w:txbxContent>"
    document, names = docx.Document(), f'{nsdecls("w")} xmlns:mc="urn:mc"'
    document.sections[0].header.paragraphs[0].text = "Draft terms"
    priced = document.add_paragraph("It costs ")
    priced.add_run("$9").font.strike = True
    priced.add_run("$50")
    priced.add_run("1").font.superscript = True
    for markup in (
        f"<w:p {names}><w:r>{box}<mc:Fallback>{box}</mc:Fallback></w:r></w:p>",
        f"<w:sdt {names}><w:sdtContent>{paragraph('Parking is free.')}</w:sdtContent></w:sdt>",
    ):
        priced._p.addnext(parse_xml(markup))
    document.save(tmp_path / "terms.docx")
    assert readings(rte_mln.read_document(tmp_path / "terms.docx")) == [
        "Draft terms",
        "It costs $50¹",
        "Parking is free.",
        "The fee is 5",
        "10 staff",
    ]


@pytest.mark.parametrize(
    ("rows", "bold", "expected"),
    [
        (["Tenant:|Ana Ruiz", "City:|Porto"], 0, ["Tenant: Ana Ruiz", "City: Porto"]),
        (["Tenant|Ana Ruiz", "City|Porto"], 1, ["Tenant: Ana Ruiz", "City: Porto"]),
        (["Rent|$900", "Deposit|$500"], 0, ["Rent: $900", "Deposit: $500"]),
        (["Name|Ana", "Age|30", "City|Porto"], 0, ["Name: Ana", "Age: 30", "City: Porto"]),
        (["Quarter|Margin", "Q2|14%"], 0, ["The margin of Quarter Q2 is 14%."]),
        (["Item|2024", "Sales|80"], 0, ["Sales in 2024 is 80."]),
        (["Plan|12 months", "Basic|$90"], 2, ["Basic, 12 months: $90."]),
    ],
)
def test_a_word_table_of_keys_and_values_has_no_header(tmp_path, rows, bold, expected):
    document = docx.Document()
    table = document.add_table(len(rows), 2)
    for row, line in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, line.split("|"), strict=True):
            cell.text = text
    for cell in table.rows[0].cells[:bold]:
        cell.paragraphs[0].runs[0].bold = True
    document.save(tmp_path / "lease.docx")
    assert readings(rte_mln.read_document(tmp_path / "lease.docx")) == expected


def test_a_footnote_mark_is_no_part_of_a_figure(full):
    source = "<p>The town has 500<sup>1</sup> residents.</p>"
    claims = (f"The town has {count} residents." for count in (500, 5001))
    assert [full.check(claim, source).entails for claim in claims] == [True, False]
