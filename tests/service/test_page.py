import json
import re
import shutil
import socket
import subprocess
import time

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import rte_mln

expect.set_options(timeout=60_000)
EXAMPLE = "2 of 3 claims are rejected"


@pytest.fixture
def page(browser, address):
    """The page with its example checked. It may ask only its own server, and raise no error."""
    page, faults = browser.new_page(viewport={"width": 360, "height": 700}), []
    ours = (address, "blob:", "file:")
    page.on("request", lambda one: one.url.startswith(ours) or faults.append(one.url))
    page.on("pageerror", lambda error: faults.append(error))
    page.goto(address)
    shows(page, EXAMPLE)
    yield page
    page.close()
    assert not faults


def shows(page, words):
    expect(page.locator(".verdict")).to_contain_text(words)


def downloaded(page, button, folder):
    with page.expect_download() as download:
        page.click(button)
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def upload(page, name, content):
    page.set_input_files("#files", {"name": name, "mimeType": "text/plain", "buffer": content})


@pytest.mark.parametrize("change", ["typing", "file"])
def test_a_late_verdict_is_never_shown_under_newer_text(page, change):
    held = []
    page.route("**/review", lambda route: held.append((route, route.fetch())))
    page.click("#check")
    while not held:
        page.wait_for_timeout(20)
    if change == "typing":
        page.fill("#answer", "Cargo traffic rose.")
    else:
        upload(page, "new.txt", b"Rain fell.")
        expect(page.locator("#sources label")).to_have_text(["1. new.txt"])
    held[0][0].fulfill(response=held[0][1])
    page.wait_for_timeout(300)
    expect(page.locator("#result")).to_be_empty()


def test_a_failing_server_leaves_no_verdict_and_loses_nothing(page):
    page.route("**/review", lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"))
    page.fill("#answer", "Mine.")
    page.click("#check")
    expect(page.locator("#general-error")).to_contain_text("could not answer (status 502)")
    expect(page.locator("#result")).to_be_empty()
    assert page.input_value("#answer") == "Mine."


@pytest.mark.parametrize("way", ["reload", "back"])
def test_the_text_and_its_own_verdict_come_back(page, address, way):
    page.click("#add-source")
    page.keyboard.type("The tug is red.")
    page.fill("#answer", "The tug is red.")
    page.fill("#facts", "tug,entails,boat")
    if way == "back":
        page.goto(f"{address}/health")
    page.reload() if way == "reload" else page.go_back()
    shows(page, "its one claim follows")
    expect(page.locator("#sources textarea")).to_have_value("The tug is red.")
    assert page.input_value("#facts") == "tug,entails,boat"


@pytest.mark.parametrize("button", [".remove", "#clear"])
def test_a_removal_can_be_undone(page, button):
    page.click(button)
    assert "harbour" not in "".join(
        one.input_value() for one in page.locator("#sources textarea").all()
    )
    page.click("#undo")
    page.click("#check")
    shows(page, EXAMPLE)


def test_a_files_warning_stands_beside_the_verdict_and_text_stays_text(page):
    upload(page, "<img src=x>.html", b"<div>The ferry sails at noon.<script>go()")
    expect(page.locator("#sources label")).to_have_text(["1. <img src=x>.html"])
    page.fill("#answer", "**The ferry** sails at noon. `<img src=x>`")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".review .warning")).to_contain_text("never closed")
    expect(page.locator(".answer b")).to_have_text("The ferry")
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_review_by_keyboard_gives_labels_and_a_file(page, tmp_path):
    expect(page.locator(".detail:visible blockquote mark")).to_have_text("12 percent")
    page.keyboard.press("a")
    page.keyboard.press("n")
    expect(page.locator(".detail:visible blockquote").first).to_be_in_viewport()
    page.keyboard.press("o")
    page.reload()
    labels = rte_mln.read_pairs(downloaded(page, "text=Download 2 labels", tmp_path))
    assert [(pair.hypothesis[:7], pair.label) for pair in labels] == [
        ("Cargo t", "not_entailment"),
        ("A storm", "entailment"),
    ]
    page.goto(downloaded(page, "text=Save this review", tmp_path).as_uri())
    page.keyboard.press("k")
    expect(page.locator(".detail:visible h3")).to_contain_text("Claim 1 is supported")
    expect(page.locator(".overruled")).to_contain_text("Old Nan")


def test_it_steps_through_an_audit_from_the_worst(page, cli, file, tmp_path):
    rows = [
        {"answer": f"It has {count} piers.", "sources": ["It has 4 piers."]} for count in (4, 9)
    ]
    cli("audit", file("log.json", json.dumps(rows)), "-m", "full", "-o", tmp_path / "out.jsonl")
    page.set_input_files("#files", tmp_path / "out.jsonl")
    expect(page.locator("#answer")).to_have_value("It has 9 piers.")
    shows(page, "1 of 1 claim is rejected")
    page.keyboard.press("]")
    shows(page, "its one claim follows")
    page.reload()
    expect(page.locator("#answer")).to_have_value(re.compile("Old Nan"))


def test_a_fact_shows_its_effect_and_works_as_a_file(page, cli, file, tmp_path):
    page.fill("#facts", "tug\tentails\tboat")
    shows(page, EXAMPLE)
    page.focus("#fact-text")
    for words, key in (("north pier", "Tab"), ("", "Tab"), ("Old Nan", "Enter")):
        page.keyboard.type(words)
        page.keyboard.press(key)
    expect(page.locator("#effect")).to_contain_text(
        "matched claim 3. Before: ✗ Not supported: 2 of 3"
    )
    shows(page, "1 of 3 claims is rejected")
    page.click("text=Add the rule")
    expect(page.locator("#effect")).to_contain_text("The rule matched no claim")
    facts, rules = (
        downloaded(page, f"[data-download={one}]", tmp_path) for one in ("facts", "rules")
    )
    source = file("s.txt", page.input_value("#sources textarea"))
    gate = ["check", file("a.txt", "A storm damaged Old Nan."), "-s", source, "-m", "full"]
    cli(*gate, "--fail-on", "unsupported", "--rules", rules, status=3)
    cli(*gate, "--fail-on", "unsupported", "--rules", rules, "--facts", facts)


@pytest.mark.parametrize("strength", ["always", "-4"])
def test_a_rule_against_a_claim_never_supports_it(page, strength):
    page.select_option("#rule-strength", strength)
    page.dblclick("text=Add the rule")
    expect(page.locator("#effect")).to_contain_text("The rule matched claim 3. The verdict stays")
    rules = page.input_value("#rules")
    assert rules.count("=>") == 1
    page.fill("#rules", rules.replace("\n", "\n// "))
    shows(page, EXAMPLE)


@pytest.mark.parametrize(
    ("field", "text", "message"),
    [
        ("rules", "// mine\n-1 Negatd(w, p) => Entailment(True, p)", "Line 2: unknown predicate"),
        ("facts", "pier is Old Nan\ntug,entails,boat", "Line 1: a fact is a term"),
    ],
)
def test_an_error_stands_at_its_line(page, field, text, message):
    page.fill(f"#{field}", text)
    expect(page.locator(f"#{field}-error")).to_contain_text(message)
    assert page.input_value(f"#{field}") == text


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_serious_fault(browser, address, scheme):
    page = browser.new_page(color_scheme=scheme, bypass_csp=True)
    page.goto(address)
    shows(page, EXAMPLE)
    page.click(".detail:visible summary")
    faults = Axe().run(page).response["violations"]
    assert [
        (one["id"], one["nodes"][0]["html"])
        for one in faults
        if one["impact"] in ("serious", "critical")
    ] == []


@pytest.fixture
def proxy(start_server, tmp_path):
    """nginx as it is usually set up: under a path, and with the Host of the server behind it."""
    if not (nginx := shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")):
        pytest.skip("needs nginx")
    _, behind = start_server("--token", "sesame", "--allow-host", "localhost")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{kind}_temp_path {tmp_path};" for kind in kinds)
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} http {{ access_log off; "
        f"{folders} server {{ listen 127.0.0.1:{port}; "
        f"location /rte/ {{ proxy_pass {behind}/; }} }} }}"
    )
    with subprocess.Popen([nginx, "-e", "stderr", "-c", tmp_path / "nginx.conf"]) as process:
        while process.poll() is None and not (tmp_path / "pid").exists():
            time.sleep(0.05)
        yield f"http://localhost:{port}/rte/"
        process.terminate()


def test_it_works_behind_a_proxy_with_a_token(browser, proxy):
    page = browser.new_page()
    page.goto(proxy)
    expect(page.locator("#general-error")).to_have_text("Enter the server's token.")
    page.keyboard.type("wrong\n")
    expect(page.locator("#general-error")).to_have_text("That token is wrong.")
    page.fill("#token", "sesame")
    page.click("#check")
    shows(page, EXAMPLE)
