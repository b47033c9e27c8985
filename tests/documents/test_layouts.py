"""Layouts in which a value is easily given to the wrong row, column or heading."""

import io
import json

import docx
import pytest
from reportlab.pdfgen.canvas import Canvas

from rte_mln.documents.files import document_in
from rte_mln.documents.pdf_layout import Word, page_parts
from rte_mln.documents.units import read_units

GROUPED = "Faculty,Course,Credits\nScience,Optics,15\n,Genetics,20\nArts,Rhetoric,10\n,Total,45"
TWO_HEADERS = """\
            Domestic       Abroad
Airport     In    Out      In    Out
Kestrel     412   405      88    91
"""
SCROLLING = "<table><thead><tr><th>Branch<th>Loans</table><table><tr><td>Ely<td>8</table>"
NAME_LAST = [{"age": 34, "fullName": "Ann"}, {"age": 51, "fullName": "Bob"}]
SAME_STATUS = [{"quarter": n, "status": "closed", "sales": 10 * n} for n in (1, 2)]
SPLIT = {"columns": ["lake", "depth"], "data": [["Orrin", 72], ["Moy", 19]]}


def readings(source):
    return [unit.reading.text for unit in read_units(source)]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (GROUPED, "The credits of Science Genetics is 20."),
        (GROUPED, "The credits of Total is 45."),
        (TWO_HEADERS, "The domestic out of Kestrel is 405."),
        ("Work,Cost\nDam,48\n\nAll in millions of pounds.", "The cost of Dam is £48 million."),
        ("Work,Crew\nDam,48\n\nCosts (in millions)\n\nWork,Cost\nDam,9", "The crew of Dam is 48."),
        (json.dumps(NAME_LAST), "The age of Bob is 51."),
        (json.dumps(SPLIT), "The depth of Moy is 19."),
        ('{"unitsInStock": 5}', "The units in stock is 5."),
        ("❌ No refunds", "No refunds"),
        ("Pay by: ☐ Cash ☒ Card", "Pay by: Card (not Cash)"),
        ("Pay by: Bank order ☒ Card ☐", "Pay by: Bank order (not Card)"),
        ("Smoker: ( ) Yes (•) No", "Smoker: No"),
        ("○ Maps are free.\n○ Tea is not.", "○ Maps are free."),
        ('{"lake": ["Orrin", "Moy", "Tay"], "depth": [72, 19, 5]}', "The depth of Moy is 19."),
        ('{"home": ["Al", "Bo", "Cy"], "away": ["Di", "Ed", "Flo"]}', "The away is Ed."),
        (
            "<?xml version='1.0'?><run><suite id='a' errors='4'/></run>",
            "suite: id is a; errors is 4",
        ),
        ("        Arlo  Moy\nMoy       46\nTay      118   83", "The Moy of Tay is 83."),
        ("            Glass  Bottle\nRioja ..... $9 .... $34", "The bottle of Rioja is $34."),
        ("Pay,Amount,Cuts,Amount\nBasic,2600,Tax,410", "The amount of Tax is 410."),
        ("(in thousands)\n\n# Year\n\nItem\t\t2030\nSales\t$\t4", "Sales in 2030 is $4,000."),
        ("Work,Crew\nDam,48\n\nIt brought in millions for the town.", "The crew of Dam is 48."),
        ("Work,Cost\nDam,48\n\nAmounts are shown in millions.", "The cost of Dam is 48 million."),
        (json.dumps(SAME_STATUS), "The sales of quarter 2 is 20."),
        ("I waited.... and waited\nThen.... 3 buses came", "I waited.... and waited"),
        ("Hi Sam, quick update\nAs agreed, $500 is due on Friday.", "Hi Sam, quick update"),
        ("Smoker: ☐ Yes ☒ No Drinker: ☒ Yes ☐ No", "Smoker: No. Drinker: Yes"),
        ("Smoker: ☐ Yes ☐ No", "Smoker: not answered"),
        ("◉ Fruit\n○ Apples are stocked.\n○ Pears are stocked.", "○ Apples are stocked."),
        (SCROLLING, "The loans of Ely is 8."),
    ],
)
def test_a_value_keeps_its_place(source, expected):
    assert expected in readings(source)


@pytest.mark.parametrize(
    ("source", "right", "wrong"),
    [
        (
            "Tap\tLead (ppb)\tCopper (ppb)\nKitchen\t\t310\nGarden\t12\t40",
            "The kitchen tap had 310 ppb of copper.",
            "The kitchen tap had 310 ppb of lead.",
        ),
        (
            "## 4.1.0 - 2030-05-18\n- Added dark mode\n## 4.0.0 - 2029-11-27\n- Added offline maps",
            "Offline maps were added in 4.0.0.",
            "Offline maps were added in 4.1.0.",
        ),
        ("☑ Brakes tested\n☐ Oil changed", "The brakes were tested.", "The oil was changed."),
        ("☒ Projector needed\n☐ Lunch needed", "Lunch is not needed.", "Lunch is needed."),
        (
            "- [x] Book the hall\n- [ ] Order the cake",
            "The hall is booked.",
            "The cake is ordered.",
        ),
    ],
)
def test_a_claim_is_held_to_its_place(hybrid, source, right, wrong):
    assert hybrid.check(right, source).entails
    assert not hybrid.check(wrong, source).entails


@pytest.mark.parametrize(
    ("first", "second", "is_doubtful"),
    [
        ("1.200", "340", True),
        ("1.200", "3.45", False),
        ("0.125", "3", False),
        ("1.200", "4500", False),
    ],
)
def test_a_point_that_may_part_thousands_gets_a_warning(full, first, second, is_doubtful):
    source = f"Lake;Area;Region\nOrrin;{first};North\nMoy;{second};West"
    warnings = full.check("Moy is in the west.", source).warnings
    assert any(first in warning for warning in warnings) == is_doubtful


def from_pages(*pages):
    """Each page is a list of lines, with their left edges and heights."""
    canvas = Canvas(file := io.BytesIO())
    for lines in pages:
        for line in lines:
            canvas.drawString(*line)
        canvas.showPage()
    canvas.save()
    file.seek(0)
    return readings(document_in(file, "made.pdf"))


def test_a_page_number_under_the_gutter_is_no_third_column():
    left = ["We sowed barley on twelve", "plots in the spring, and the", "young plants did not"]
    right = ["survive the frost that came", "in April, so we sowed them", "again in the autumn."]
    lines = [
        (edge, 700 - 14 * row, text)
        for edge, column in ((70, left), (320, right))
        for row, text in enumerate(column)
    ]
    assert "plants did not survive the frost" in from_pages([*lines, (280, 40, "1")])[0]


def test_a_footnote_parts_no_sentence():
    first = [(70, 300, "For that reason the trust will not"), (70, 150, "1 From May to August.")]
    found = from_pages(first, [(70, 650, "reopen the landing.")])
    assert "For that reason the trust will not reopen the landing." in found


def test_a_character_with_no_width_is_read():
    words = [
        word
        for top, text in ((90, "Sales rose"), (104, "Costs fell"))
        for word in (Word("\u200b", 70, 70, top, 10, False), Word(text, 200, 260, top, 10, False))
    ]
    (table,) = page_parts(words, [], 10)
    assert [row[-1].text for row in table.rows] == ["Sales rose", "Costs fell"]


def test_tabs_in_word_make_a_table_but_not_after_a_typed_number():
    document = docx.Document()
    for line in ("\tSmall\tLarge", "Diavola\t€10\t€15", "Notes", "1.\tAsk us.", "2.\tPay."):
        document.add_paragraph(line)
    document.save(file := io.BytesIO())
    found = readings(document_in(file, "menu.docx"))
    assert "The large of Diavola is €15." in found
    assert "1. Ask us." in " ".join(found)


@pytest.mark.parametrize(
    "lines",
    [
        ("Article 1\tThe tenant pays monthly.", "Article 2\tPets are banned."),
        ("To\tAnn", "From\tBob", "Subject\tBudget"),
    ],
)
def test_words_that_hang_from_a_label_in_word_are_no_table(lines):
    document = docx.Document()
    for line in lines:
        document.add_paragraph(line)
    document.save(file := io.BytesIO())
    assert readings(document_in(file, "memo.docx")) == [line.replace("\t", " ") for line in lines]
