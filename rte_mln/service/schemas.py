"""The bodies of requests and replies, from which the OpenAPI description is made."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from rte_mln.pairs import MAX_HYPOTHESIS_CHARACTERS, MAX_QUESTION_CHARACTERS, MAX_TEXT_CHARACTERS
from rte_mln.service.limits import MAX_FACT_CHARACTERS, MAX_PAIRS, MAX_RULE_CHARACTERS, MAX_SOURCES

Text = Annotated[str, Field(min_length=1, max_length=MAX_TEXT_CHARACTERS)]
Hypothesis = Annotated[str, Field(min_length=1, max_length=MAX_HYPOTHESIS_CHARACTERS)]
Asked = Annotated[str, Field(max_length=MAX_QUESTION_CHARACTERS, description="What was asked.")]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Options(_Strict):
    threshold: Annotated[float | None, Field(ge=0, le=1, description="Default: the server's.")] = (
        None
    )
    facts: Annotated[
        str, Field(max_length=MAX_FACT_CHARACTERS, description="The text of a file for --facts.")
    ] = ""
    rules: Annotated[
        str, Field(max_length=MAX_RULE_CHARACTERS, description="The text of a file for --rules.")
    ] = ""


class NamedSource(_Strict):
    name: Annotated[str, Field(max_length=500, description="A label. No file is opened by it.")]
    text: Text


class CheckRequest(Options):
    answer: Hypothesis
    sources: Annotated[list[Text | NamedSource], Field(min_length=1, max_length=MAX_SOURCES)]
    question: Asked = ""


class PairFields(_Strict):
    text: Text
    hypothesis: Hypothesis
    id: str | int | None = None
    question: Asked = ""


class PredictRequest(Options):
    pairs: Annotated[list[PairFields], Field(min_length=1, max_length=MAX_PAIRS)]


class _Open(BaseModel):
    """The reply has more keys than are listed."""

    model_config = ConfigDict(extra="allow")


class Span(_Open):
    text: str
    start: int
    end: int


class Quotation(Span):
    source: int
    page: int | None = None


class Citation(_Open):
    start: int
    end: int
    source: int | None
    supported: bool


class Reason(_Open):
    reason: str
    weight: float


class Claim(Span):
    label: str
    probability: float
    unsupported: list[tuple[int, int]]
    evidence: list[Quotation]
    reasons: list[Reason]
    bias: float
    doubtful: bool
    citations: list[Citation]


class Prediction(_Open):
    entails: bool
    label: str
    probability: float
    model: str
    claims: list[Claim]
    skipped: list[Span]
    outcome: Literal["supported", "rejected", "no_claim"]
    faithfulness: float | None
    warnings: list[str]


class Predictions(BaseModel):
    predictions: list[Prediction]


class Document(BaseModel):
    text: str
    warnings: list[str]


class Health(BaseModel):
    status: str
    model: str
    version: str


class Problem(BaseModel):
    message: str
    place: Annotated[str | None, Field(description="The field or the header at fault.")]
    line: int | None
    column: int | None


class Failure(BaseModel):
    error: Problem
