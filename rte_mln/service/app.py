"""The routes."""

import re
from collections.abc import Collection
from typing import Annotated, Any

from fastapi import Depends, FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, Response
from fastapi.security import HTTPBearer
from starlette.exceptions import HTTPException

from rte_mln import __version__
from rte_mln.classifiers.markov import MarkovClassifier
from rte_mln.errors import BadInputError, InputError
from rte_mln.features.evidence.registry import ENCODER
from rte_mln.model.model import Model
from rte_mln.pairs import Pair, check_text, with_sources
from rte_mln.service import schemas
from rte_mln.service.batching import Batcher
from rte_mln.service.guard import Guard, error_response
from rte_mln.service.limits import Limits
from rte_mln.service.page import page
from rte_mln.service.work import Additions, Question, Reply, Upload
from rte_mln.service.worker import Refusal, Worker

_FAILURES: dict[int | str, dict[str, Any]] = {
    status: {
        "description": meaning,
        "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Failure"}}},
    }
    for status, meaning in {
        400: "The body cannot be read.",
        401: "The token is missing or wrong.",
        403: "The Host or the Origin is foreign.",
        413: "The body is too large.",
        415: "The body has the wrong Content-Type.",
        422: "The input is at fault, or passes the limit on groundings or on time.",
        429: "The queue is full.",
        503: "The model's process died, and is starting again.",
    }.items()
}
_UNDECODABLE = re.compile("cannot decode this file.*")
_UNION_BRANCHES = ("constrained-str", "NamedSource", "str")
_FILE = {
    "requestBody": {
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
    }
}


def _is_object_read_as_string(fault: dict[str, Any]) -> bool:
    """A source may be either, and each reading has an error of its own."""
    return fault["type"] == "string_type" and isinstance(fault["input"], dict)


def _refusal(refusal: Refusal) -> Response:
    """The library's remedies name its own arguments, which a caller over HTTP does not have."""
    problem = _UNDECODABLE.sub("this file is not UTF-8 text. Save it as UTF-8.", refusal.problem)
    problem = re.sub(r"`(\w+)='?([^`']*)'?`", r"the server's --\1 \2", problem)
    return error_response(503 if refusal.is_ours else 422, problem, *refusal[1:4])


def _in_words(fault: dict[str, Any], place: str) -> str:
    if fault["type"] not in ("string_too_long", "too_long"):
        return str(fault["msg"])
    unit = "characters" if fault["type"] == "string_too_long" else "items"
    size, limit = len(fault["input"]), fault["ctx"]["max_length"]
    return f"{place} has {size:,} {unit}, and the limit is {limit:,}. Send it in parts."


def _refused(_: Request, error: Exception) -> Response:
    if isinstance(error, InputError):
        return _refusal(Refusal.of(error))
    if isinstance(error, HTTPException):
        response = error_response(error.status_code, error.detail)
        response.headers.update(error.headers or {})
        return response
    assert isinstance(error, RequestValidationError)
    first = min(error.errors(), key=_is_object_read_as_string)
    if first["type"] == "json_invalid":
        return error_response(
            400, f"the body is not JSON, from character {first['loc'][-1]} on.", "body"
        )
    if isinstance(first.get("input"), bytes):
        return error_response(
            415, "send JSON, with Content-Type: application/json.", "Content-Type"
        )
    path = (part for part in first["loc"][1:] if part not in _UNION_BRANCHES)
    place = ".".join(map(str, path)) or "body"
    return error_response(422, _in_words(first, place), place)


def _pair_to_check(body: schemas.CheckRequest) -> Pair:
    named = [
        (f"source {number}", one) if isinstance(one, str) else (one.name, one.text)
        for number, one in enumerate(body.sources, 1)
    ]
    places = {"answer": body.answer} | {f"sources.{n}": text for n, (_, text) in enumerate(named)}
    for place, text in places.items():
        try:
            check_text(text, "answer" if place == "answer" else "source")
        except InputError as error:
            raise BadInputError(error.problem, place) from error
    return with_sources(named, body.answer, body.question.strip())


def _pairs_to_predict(body: schemas.PredictRequest) -> list[Pair]:
    pairs = []
    for position, one in enumerate(body.pairs):
        try:
            pairs.append(Pair(one.text, one.hypothesis, id=one.id, question=one.question.strip()))
        except InputError as error:
            raise BadInputError(error.problem, f"pairs.{position}") from error
    return pairs


def _predicates(model: Model) -> list[dict[str, Any]]:
    """Those that a rule can name with this model."""
    if not isinstance(classifier := model._classifier, MarkovClassifier):
        return []
    has_encoder = bool(model._contents.knowledge.encoder)
    listed = model.rules()["predicates"]
    return [
        one
        for one in listed
        if has_encoder or ENCODER not in classifier.known[one["name"]].resources
    ]


def create_app(
    worker: Worker,
    model: Model,
    threshold: float | None,
    limits: Limits,
    token: str | None,
    host: str,
    proxies: Collection[str],
) -> Guard:
    # The pages that FastAPI offers for its description would load scripts from the network.
    app = FastAPI(title="rte-mln", version=__version__, docs_url=None, redoc_url=None)
    for kind in (InputError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _refused)
    batcher, (html, policy) = Batcher(worker), page(model.name, _predicates(model))
    # This only declares the token in OpenAPI. The guard checks it.
    guarded: dict[str, Any] = {
        "responses": _FAILURES,
        "dependencies": [Depends(HTTPBearer(auto_error=False))] if token else [],
    }

    async def reply(
        request: Request, task: Question | Upload, kind: str = "application/json"
    ) -> Response:
        result = await batcher.submit(task, request.is_disconnected)
        if isinstance(result, Refusal):
            return _refusal(result)
        return Response(result, media_type=kind, headers={"Cache-Control": "no-store"})

    def question(body: schemas.Options, pairs: list[Pair], kind: Reply) -> Question:
        usual = 0.5 if kind == "predict" else model.threshold
        least = next(one for one in (body.threshold, threshold, usual) if one is not None)
        return Question(pairs, kind, least, Additions(body.facts, body.rules))

    @app.post("/check", response_model=schemas.Prediction, **guarded)
    async def check(request: Request, body: schemas.CheckRequest) -> Response:
        """Check each claim of an answer against its sources."""
        return await reply(request, question(body, [_pair_to_check(body)], "check"))

    @app.post("/predict", response_model=schemas.Predictions, **guarded)
    async def predict(request: Request, body: schemas.PredictRequest) -> Response:
        """Decide many pairs, in order."""
        return await reply(request, question(body, _pairs_to_predict(body), "predict"))

    @app.post("/review", response_class=HTMLResponse, **guarded)
    async def review(request: Request, body: schemas.CheckRequest) -> Response:
        """As `/check`, drawn as the HTML that the page shows."""
        return await reply(request, question(body, [_pair_to_check(body)], "review"), "text/html")

    @app.post("/text", response_model=schemas.Document, openapi_extra=_FILE, **guarded)
    async def text(
        request: Request,
        kind: Annotated[str, Query(pattern=r"^[A-Za-z0-9]{1,10}$", description="Its extension.")],
    ) -> Response:
        """The text of the PDF, Word or UTF-8 file that is the body."""
        if request.headers.get("Content-Type", "").startswith("multipart/"):
            return error_response(415, "send the file itself as the body.", "Content-Type")
        return await reply(request, Upload(f"file.{kind}", await request.body()))

    @app.head("/health", include_in_schema=False)
    @app.get("/health", responses={403: {"model": schemas.Failure}})
    async def health() -> schemas.Health:
        """Answered at once, however long the queue."""
        return schemas.Health(status="ok", model=model.name, version=__version__)

    @app.get("/", include_in_schema=False)
    async def index() -> Response:
        return HTMLResponse(html, headers={"Content-Security-Policy": policy})

    return Guard(app, limits, token, {host, *proxies}, proxies)
