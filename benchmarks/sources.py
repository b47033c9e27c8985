"""How the cost grows with a source's pages, rows and figures: `python benchmarks/sources.py`."""

import random
import tempfile
from pathlib import Path

from measuring import CLI, cpu_seconds, run_process, show
from reportlab.pdfgen.canvas import Canvas

import rte_mln

DRAW = random.Random(0)
TOWNS = ("Leeds", "York", "Hull", "Derby", "Bath", "Ely", "Wells", "Truro", "Ripon", "Perth")
LINES_ON_A_PAGE = 40
CLAIM = "The depot in York has 340 workers."


def sentence() -> str:
    return f"The depot in {DRAW.choice(TOWNS)} hired {DRAW.randrange(900)} workers for the season."


def write_pdf(path: Path, pages: int) -> Path:
    canvas = Canvas(str(path))
    for _ in range(pages):
        for line in range(LINES_ON_A_PAGE):
            canvas.drawString(60, 780 - 16 * line, sentence())
        canvas.showPage()
    canvas.save()
    return path


def table(rows: int) -> str:
    lines = (f"{DRAW.choice(TOWNS)} {n},{DRAW.randrange(900)},{n % 7}" for n in range(rows))
    return "\n".join(["Depot,Workers,Vans", *lines])


def figures(count: int) -> tuple[str, str]:
    def listed() -> str:
        parts = (f"{DRAW.randrange(900)} crates to {DRAW.choice(TOWNS)}" for _ in range(count))
        return f"The depot sent {', '.join(parts)}."

    return listed(), listed()


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        small, large = (write_pdf(Path(name, f"{pages}.pdf"), pages) for pages in (10, 100))
        Path(name, "answer.txt").write_text(CLAIM)
        _, gigabytes = run_process([*CLI, "check", Path(name, "answer.txt"), "--source", large])
        show("peak gigabytes for a PDF of 100 pages", gigabytes, "< 1.5")
        model = rte_mln.load("full")
        model.check(CLAIM, rte_mln.read_document(write_pdf(Path(name, "first.pdf"), 1)))
        few, many = (
            cpu_seconds(lambda path=path: model.check(CLAIM, rte_mln.read_document(path)))
            for path in (small, large)
        )
    show("ten times the pages", many / few, "<= 12")
    few, many = (cpu_seconds(lambda n=n: model.check(CLAIM, table(n)), 2) for n in (500, 5000))
    show("ten times the rows", many / few, "<= 12")
    seconds = [cpu_seconds(lambda n=n: model.predict(*figures(n)), 3) for n in (12, 24, 48)]
    show("24 figures in a sentence against 12", seconds[1] / seconds[0], "<= 2.5")
    show("48 against 24", seconds[2] / seconds[1], "<= 2.5")


if __name__ == "__main__":
    main()
