import asyncio
import io
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from unittest.mock import AsyncMock

import psutil
import pytest
import requests
from reportlab.pdfgen.canvas import Canvas

from rte_mln.service.batching import Batcher
from rte_mln.service.work import Upload

SOURCE = "A storm damaged the north pier. Cargo traffic rose by 12 percent."
BODY = {"answer": "A storm damaged Old Nan.", "sources": [SOURCE]}
SLOW = {
    "answer": " ".join(f"Storm {n} damaged pier {n + 1} in the north." for n in range(2000)),
    "sources": [SOURCE],
}


def post(address, body=BODY, path="check", **choices):
    return requests.post(f"{address}/{path}", json=body, timeout=300, **choices)


def rounded(value):
    if isinstance(value, dict):
        return {key: rounded(one) for key, one in value.items()}
    if isinstance(value, list):
        return list(map(rounded, value))
    return round(value, 6) if isinstance(value, float) else value


def test_requests_that_come_together_get_the_answers_of_check(address, full):
    answers = [f"Cargo traffic rose by {n} percent. A storm damaged a pier." for n in range(8, 16)]
    bodies = [{"answer": one, "sources": [SOURCE]} for one in answers]
    bodies.append(BODY | {"rules": "1 Nonsense(p)"})
    with ThreadPoolExecutor(len(bodies)) as pool:
        *replies, faulty = pool.map(lambda body: post(address, body), bodies)
    assert faulty.status_code == 422
    assert [rounded(reply.json()) for reply in replies] == [
        rounded(full.check(answer, [SOURCE]).to_dict()) for answer in answers
    ]


def test_predict_keeps_the_order_and_the_ids(address):
    pairs = [
        {"id": "a", "text": "Prices rose.", "hypothesis": "Prices did not rise."},
        {"id": 7, "text": "Owls hunt mice.", "hypothesis": "Owls hunt."},
    ]
    predictions = post(address, {"pairs": pairs}, "predict").json()["predictions"]
    assert [(one["id"], one["entails"]) for one in predictions] == [("a", False), (7, True)]


def test_facts_and_rules_affect_their_own_request_alone(address):
    with_fact = BODY | {"facts": "north pier,synonym,Old Nan\n"}
    with_rule = with_fact | {"rules": "UserFact(w, p) => !Entailment(True, p)."}
    verdicts = [
        post(address, body).json()["entails"] for body in (with_fact, with_rule, BODY, with_fact)
    ]
    assert verdicts == [True, False, False, True]


@pytest.mark.parametrize(
    ("change", "place", "line", "message"),
    [
        ({"answer": " "}, "answer", None, "empty"),
        ({"answer": 7}, "answer", None, "string"),
        ({"answer": "\ud800"}, "answer", None, "nicode"),
        ({"sources": [{"text": "Rain fell."}]}, "sources.0.name", None, "required"),
        ({"sources": []}, "sources", None, "at least 1"),
        ({"sources": ["Rain fell.", "\n"]}, "sources.1", None, "empty"),
        ({"threshold": 2}, "threshold", None, "less than"),
        ({"graph": "my.graph"}, "graph", None, "not permitted"),
        ({"facts": "a,synonym,b\npier,wharf"}, "facts", 2, "a fact is"),
        ({"rules": "\n-1 Negatd(w, p) => Entailment(True, p)"}, "rules", 2, "Did you mean Negated"),
        ({"rules": '#include "datasets/samples/smokers.mln"'}, "rules", 1, "may include only"),
        (
            {"rules": "t = {1, ..., 999}\nH(t, t, pid)\n1 Coverage(p) => H(a, b, p)"},
            "rules",
            3,
            "past the limit of 20,000",
        ),
    ],
)
def test_bad_input_is_refused_with_its_place(address, change, place, line, message):
    reply = post(address, BODY | change)
    error = reply.json()["error"]
    assert (reply.status_code, error["place"], error["line"]) == (422, place, line)
    assert message in error["message"]


@pytest.mark.parametrize(
    ("headers", "content", "status"),
    [
        ({"Host": "example.org"}, b"{}", 403),
        ({"Origin": "http://example.org"}, b"{}", 403),
        ({"Origin": "null"}, b"{}", 403),
        ({}, b"{", 400),
        ({}, b"[" * 100_000, 400),
        ({}, b"\xff", 400),
        ({"Content-Type": "text/plain"}, b"{}", 415),
        ({}, b" " * 300_001, 413),
        ({}, iter([b" " * 200_000] * 2), 413),
    ],
    ids=lambda value: "chunks" if hasattr(value, "__next__") else str(value)[:30],
)
def test_a_request_is_refused_before_any_work(address, headers, content, status):
    headers = {"Content-Type": "application/json"} | headers
    reply = requests.post(f"{address}/check", content, headers=headers, timeout=60)
    assert (reply.status_code, list(reply.json())) == (status, ["error"])


def test_the_description_lists_the_routes(address):
    paths = requests.get(f"{address}/openapi.json", timeout=60).json()["paths"]
    assert {"/check", "/predict", "/health"} <= set(paths)
    assert requests.get(f"{address}/health", timeout=60).json()["model"] == "full"


def test_listening_beyond_loopback_needs_a_token(cli):
    assert "needs a token" in cli("serve", "-m", "full", "--host", "0.0.0.0", status=1)


def test_the_token_the_queue_the_time_limit_and_sigterm(start_server):
    process, address = start_server(
        "--max-queue", 1, "--time-limit", 2, RTE_MLN_TOKEN="open sesame"
    )
    assert post(address).status_code == 401
    assert post(address, headers={"Authorization": "Bearer wrong"}).status_code == 401
    signed = {"headers": {"Authorization": "Bearer open sesame"}}

    def fill_the_queue(pool, body):
        """An empty object is refused at once, but only if it finds room."""
        waiting = pool.submit(post, address, body, **signed)
        time.sleep(0.3)
        while post(address, {}, **signed).status_code != 429:
            assert not waiting.done()
            time.sleep(0.1)
        return waiting

    with ThreadPoolExecutor(1) as pool:
        overrun = fill_the_queue(pool, SLOW).result()
        assert overrun.status_code == 422
        assert "limit of 2 seconds" in overrun.json()["error"]["message"]
        # This one waits while the model loads again, and is still answered after the signal.
        in_hand = fill_the_queue(pool, BODY)
        process.terminate()
        assert in_hand.result().status_code == 200
    assert process.wait(60) == 0
    assert "storm" not in (process.stderr.read() + process.stdout.read()).lower()


def test_a_page_with_no_text_layer_is_reported(address):
    canvas = Canvas(content := io.BytesIO())
    canvas.drawString(72, 700, "Rain fell.")
    canvas.showPage()
    canvas.rect(72, 400, 200, 200)
    canvas.showPage()
    canvas.save()
    reply = requests.post(f"{address}/text?kind=pdf", content.getvalue(), timeout=300)
    assert "Rain fell." in reply.json()["text"]
    assert reply.json()["warnings"] == ["these pages have no text layer: 2"]
    form = requests.post(f"{address}/text?kind=txt", files={"file": "Rain fell."}, timeout=300)
    assert form.status_code == 415


def test_the_token_is_declared_and_its_scheme_is_read_in_any_case(start_server):
    _, address = start_server(RTE_MLN_TOKEN="sesame")
    assert post(address, headers={"Authorization": "bearer sesame"}).status_code == 200
    wrong = post(address, headers={"Authorization": "Bearer barley"})
    assert wrong.json()["error"]["message"] == "the token is wrong."
    assert requests.head(f"{address}/health", timeout=60).status_code == 200
    described = requests.get(f"{address}/openapi.json", timeout=60).json()
    assert described["paths"]["/check"]["post"]["security"] == [{"HTTPBearer": []}]


def test_the_death_of_the_worker_is_a_503_and_the_next_request_is_answered(start_server):
    process, address = start_server()
    children = psutil.Process(process.pid).children()
    worker = max(children, key=lambda child: child.memory_info().rss)
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(post, address, SLOW)
        while worker.cpu_percent(0.2) < 10 and not waiting.done():
            pass
        worker.kill()
        assert waiting.result().status_code == 503
    assert post(address).status_code == 200


def test_work_whose_client_has_gone_is_dropped():
    answered = []

    def answer(task):
        answered.append(task)
        return ["done"]

    async def submit(name, is_gone):
        return await batcher.submit(Upload(name, b""), AsyncMock(return_value=is_gone))

    batcher = Batcher(SimpleNamespace(answer=answer))
    asyncio.run(submit("left.txt", True))
    assert asyncio.run(submit("waits.txt", False)) == "done"
    assert answered == [Upload("waits.txt", b"")]
