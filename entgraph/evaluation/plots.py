"""Draw a predicate's neighbourhood, and precision-recall curves."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np

from entgraph.evaluation.datasets import Benchmark
from entgraph.evaluation.metrics import Scores, curve
from rte_common.errors import BadInputError, ResourceError, Source
from rte_common.io.files import atomic_path, check_output

_FORMATS = (".png", ".svg", ".pdf")


def new_figure(output: Source) -> Any:
    """Fails before any work if the picture could not be written."""
    check_output(output)
    if Path(output).suffix.lower() not in _FORMATS:
        raise BadInputError(f"a picture's name ends in one of {', '.join(_FORMATS)}.", output)
    try:
        from matplotlib.figure import Figure
    except ImportError as error:
        raise ResourceError('drawing needs Matplotlib. Run: pip install ".[plot]"') from error
    return Figure(figsize=(9, 7), layout="constrained")


def save(figure: Any, output: Source) -> None:
    with atomic_path(output) as scratch:
        figure.savefig(scratch, format=Path(output).suffix[1:].lower(), dpi=120)


def draw_neighbourhood(figure: Any, answer: Mapping[str, Any]) -> None:
    """Draw the result of `entailments`, with arrows from premise to hypothesis."""
    network, measure = nx.DiGraph(), answer["measure"]
    # Matplotlib would read the text between dollar signs as mathematics.
    network.add_node(centre := answer["premise"].replace("$", r"\$"))
    for row in answer["entails"]:
        network.add_edge(
            centre, row["hypothesis"].replace("$", r"\$"), score=row["scores"][measure]
        )
    places = nx.circular_layout([name for name in network if name != centre], center=(0, 0.1)) | {
        centre: (0, 0)
    }
    scores = nx.get_edge_attributes(network, "score")
    axes = figure.subplots()
    widths = [0.5 + 4 * score / (max(scores.values()) or 1) for score in scores.values()]
    nx.draw_networkx_edges(
        network, places, ax=axes, width=widths, edge_color="#5b7fa6", node_size=3000
    )
    nx.draw_networkx_labels(network, places, ax=axes, bbox={"boxstyle": "round", "fc": "#eef3f8"})
    labels = {edge: f"{score:.2f}" for edge, score in scores.items()}
    nx.draw_networkx_edge_labels(network, places, labels, ax=axes, rotate=False)
    axes.set(title=f"What {centre} entails, by {measure}", xlim=(-1.3, 1.3), ylim=(-1.2, 1.2))
    axes.set_axis_off()


def draw_curves(figure: Any, benchmark: Benchmark, scores: Mapping[str, Scores]) -> None:
    subsets = benchmark.subsets()
    figure.set_size_inches(5 * len(subsets), 4.5)
    twins = list(dict.fromkeys(name.removeprefix("temporal_") for name in scores))
    panels = figure.subplots(1, len(subsets), squeeze=False)[0]
    for axes, (subset, positions) in zip(panels, subsets.items(), strict=True):
        labels = np.array([benchmark.examples[n].entails for n in positions])
        for name, values in scores.items():
            precision, recall = curve(labels, values[positions])
            colour = f"C{twins.index(name.removeprefix('temporal_'))}"
            style = "-" if name.startswith("temporal_") else "--"
            axes.step(recall, precision, style, color=colour, label=name, linewidth=1.2)
        axes.axhline(labels.mean(), color="grey", linestyle=":", label="chance")
        axes.set(title=subset, xlabel="recall", ylabel="precision", xlim=(0, 1), ylim=(0, 1.02))
    panels[0].legend(fontsize="small")
