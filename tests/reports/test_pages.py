import pytest

import rte_mln

MARKUP = '<img src="x" onerror="document.title=1"> & </script>'


@pytest.fixture(scope="module")
def visit(browser):
    """Open a file in Chromium, and fail on any request or script error."""

    def open_page(path):
        page, events = browser.new_page(), []
        page.on("request", lambda request: events.append(request.url))
        page.on("pageerror", lambda error: events.append(error))
        page.goto(path.as_uri())
        assert events == [path.as_uri()]
        return page

    return open_page


def test_a_query_is_drawn_and_its_text_stays_text(cli, visit, tmp_path):
    cli("query", f"Acme {MARKUP} bought Bolt.", "Bolt was bought.", "--html", tmp_path / "q.html")
    page = visit(tmp_path / "q.html")
    assert MARKUP in page.inner_text("body")
    assert page.locator("img").count() == 0
    assert not page.locator("svg.links").is_visible()
    page.click("details.frames summary")
    assert page.locator("svg.links line").count() == 2


def test_choosing_a_claim_shows_its_evidence(cli, visit, samples, tmp_path):
    cli(
        "check",
        samples / "answer.md",
        "-s",
        samples / "report.txt",
        "-m",
        "full",
        "--html",
        tmp_path / "c.html",
    )
    page = visit(tmp_path / "c.html")
    page.locator(".claim", has_text="Cargo").press("Enter")
    assert "Cargo traffic rose by 12" in page.inner_text(".evidence.chosen")
    assert "21" in page.inner_text(".detail:visible p mark")
    page.locator(".claim", has_text="storm").click()
    assert "is supported" in page.inner_text(".detail:visible h3")


@pytest.mark.parametrize("command", ["evaluate", "compare --models full --cv 2 --datasets"])
def test_a_report_filters_its_errors_and_opens_them(cli, visit, pairs, tmp_path, command):
    wrong = "13,Owls hunt.,Owls hunt.,not_entailment\n14,Ice melts.,Cats purr loudly.,entailment\n"
    (tmp_path / "p.csv").write_text(pairs.read_text() + wrong)
    cli(*command.split(), tmp_path / "p.csv", "--html", tmp_path / "r.html")
    page = visit(tmp_path / "r.html")
    for report in page.locator("details.report > summary").all():
        report.click()
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    errors = page.locator("details.error:visible")
    assert errors.count() >= 2
    page.fill("input[type=search]", "owls")
    assert errors.count() == 1
    assert not errors.locator("svg").first.is_visible()
    errors.locator("summary").first.click()
    assert errors.locator("svg").first.is_visible()


def test_results_display_in_a_notebook():
    assert "bought" in rte_mln.load().predict("Acme bought Bolt.", "Acme bought it.")._repr_html_()


def test_a_report_fits_a_phone_and_filters_by_task_alone(cli, visit, file, tmp_path):
    rows = ["Ice melts.,A tie is purple.,entailment,QA", "Owls hunt.,Owls hunt.,neutral,IE"]
    rows += ["Rain fell.,Rain fell.,contradiction,QA", "Cats purr.,Cats purr.,entailment,IE"]
    data = file("p.csv", "\n".join(["text,hypothesis,label,task", *rows]))
    cli("evaluate", data, "--html", tmp_path / "r.html")
    page = visit(tmp_path / "r.html")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.select_option("select[name=task]", "IE")
    assert page.locator("details.error:visible").count() == 1
