"""The predicates that rules may name, and the extractors behind them."""

# Importing these registers the built-in predicates.
from rte_mln.features.evidence import (
    coverage,
    detection,
    figures,
    layout,
    neural,
    paper,
    proofs,
    relations,
    structure,
    whole_answer,
    whole_source,
)

__all__ = [
    "coverage",
    "detection",
    "figures",
    "layout",
    "neural",
    "paper",
    "proofs",
    "relations",
    "structure",
    "whole_answer",
    "whole_source",
]
