"""One answer's verdict, as the number, the flag and the text that frameworks ask for."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from rte_mln.errors import Source
from rte_mln.model.asserting import as_model
from rte_mln.model.model import Model
from rte_mln.reports.wording import in_words


class Score(NamedTuple):
    # The share of the claims that are supported. An answer with none has said nothing false.
    faithfulness: float
    reason: str


def score(model: Model | Source, row: Mapping[str, Any]) -> Score:
    """`row` has the keys of a log."""
    (prediction,) = as_model(model).check_many([row])
    share = 1.0 if prediction.faithfulness is None else prediction.faithfulness
    return Score(share, in_words(prediction))
