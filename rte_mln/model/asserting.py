"""Fail a test whose answer its sources do not support."""

from collections.abc import Mapping, Sequence

from rte_common.io.once import once
from rte_mln.errors import Source
from rte_mln.model.loading import load
from rte_mln.model.model import Model
from rte_mln.prediction import REJECTED, Prediction
from rte_mln.reports.wording import in_words

_loaded = once(load)


def as_model(model: Model | Source) -> Model:
    """One that is given by name or path is loaded once."""
    return model if isinstance(model, Model) else _loaded(model)


def assert_supported(
    answer: str,
    sources: str | Sequence[str] | Mapping[str, str],
    *,
    question: str = "",
    model: Model | Source = "hybrid",
    threshold: float | None = None,
) -> Prediction:
    """Raise `AssertionError`, with the rejected claims, their marks and their quotations.

    An answer that makes no claim, such as a refusal, passes. Its `outcome` says so.

    Args:
        answer: As for `Model.check`, and so are `sources`, `question` and `threshold`.
        model: A `Model`, or the name or path of one.

    Example:
        >>> assert_supported("Owls hunt.", "Owls hunt mice.", model="full").outcome
        'supported'
    """
    __tracebackhide__ = True
    prediction = as_model(model).check(answer, sources, question=question, threshold=threshold)
    if prediction.outcome == REJECTED:
        raise AssertionError(in_words(prediction))
    return prediction
