"""The commands of the Markov logic engine."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Argument, Option

from rte_common.io.files import atomic_text, check_output
from rte_mln.cli import options
from rte_mln.cli.groups import with_groups
from rte_mln.cli.terminal import print_table, report

if TYPE_CHECKING:
    from rte_mln.mln import MLN

app = typer.Typer(no_args_is_help=True, help="Infer and learn with any Markov logic program.")
Rules = Annotated[Path, Argument(help="A .mln file.")]
Query = Annotated[
    str, Option("--query", "-q", help="Predicates, atoms or formulas: Cancer,Friends(Anna,x).")
]
Evidence = Annotated[
    list[Path] | None, Option("--evidence", "-e", help="A .db file. Several are joined.")
]
Training = Annotated[
    list[Path], Option("--train", "-t", help="A .db file of one database or more. Repeatable.")
]


@dataclass
class Reading:
    syntax: Annotated[
        Literal["alchemy", "pracmln"], Option(help="Whose precedence of ^, v and EXIST.")
    ] = "alchemy"
    weights: Annotated[
        Literal["formula", "clauses"],
        Option(help="A weight is its formula's, or is shared among its clauses."),
    ] = "formula"
    open: Annotated[str, Option(help="Predicates whose unstated atoms are unknown.")] = ""
    closed: Annotated[str, Option(help="Predicates whose unstated atoms are false.")] = ""
    max_groundings: Annotated[int, Option(min=1, help="Refuse a larger network.")] = 20_000_000
    encoding: options.Encoding = "utf-8"

    def load(self, rules: Path, engine: options.Engine = "native") -> "MLN":
        from rte_mln import mln
        from rte_mln.classifiers.engines import engine_named

        return mln.load(rules, **vars(self))._using(engine_named(engine))


@dataclass
class Running:
    seed: Annotated[int, Option(min=0, help="Seeds the chains.")] = 0
    chains: Annotated[int, Option(min=2, help="Chains to sample, or tries to search.")] = 4
    sweeps: Annotated[
        int | None, Option(min=1, help="For each chain. Default: until the errors are small.")
    ] = None
    time_limit: Annotated[
        float | None, Option(help="Seconds, after which to return the best result so far.")
    ] = None


@dataclass
class Learning:
    prior_sd: Annotated[
        float | None, Option(help="For formulas with no //@ sd. Default: 10, or 2 if auto samples.")
    ] = None
    unit_clauses: Annotated[
        bool, Option("--unit-clauses", help="Add a formula of one atom for each predicate.")
    ] = False


@app.command()
@with_groups
def infer(
    rules: Rules,
    query: Query,
    reading: Reading,
    running: Running,
    evidence: Evidence = None,
    most_probable: Annotated[bool, Option("--map", help="Find the likeliest world.")] = False,
    method: Annotated[
        str, Option(help="auto, exact, mcsat or gibbs; with --map, milp or maxwalksat.")
    ] = "auto",
    engine: options.Engine = "native",
    output: options.MaybeOutput = None,
    as_json: options.Json = False,
) -> None:
    """Print each query atom's probability, or with --map its truth."""
    from rte_mln.mln.language.database import is_atom

    model = reading.load(rules, engine)
    check_output(output, [rules, *(evidence or ()), *model._program.included])
    ask = model.most_probable if most_probable else model.infer
    result = vars(ask(query, evidence or (), method=method, **vars(running)))
    if output:
        values = result["world" if most_probable else "marginals"]
        with atomic_text(output) as stream:
            for name, value in values.items():
                # A formula is no evidence, so it is kept as a comment.
                print("// " * (not is_atom(name)) + name, repr(float(value)), file=stream)
    if as_json or not output:
        report(result, as_json, _show_world if most_probable else _show_marginals)


def _show_marginals(result: dict[str, Any]) -> None:
    errors, width = result["standard_errors"], max(map(len, result["marginals"]), default=0)
    for atom, probability in result["marginals"].items():
        error = f" ± {errors[atom]:.4f}" if errors.get(atom) else ""
        print(f"{atom:{width}}  {probability:.4f}{error}")
    print("// exact" if result["exact"] else "// sampled")


def _show_world(result: dict[str, Any]) -> None:
    for atom, is_true in result["world"].items():
        print(atom if is_true else f"!{atom}")
    print(f"// cost {result['cost']:.6g}, {'the least' if result['exact'] else 'the least found'}")


@app.command()
@with_groups
def learn(
    rules: Rules,
    training: Training,
    output: options.Output,
    reading: Reading,
    running: Running,
    learning: Learning,
    query: Annotated[
        str, Option("--query", "-q", help="Predicates to predict. Without it, learn generatively.")
    ] = "",
    method: Annotated[str, Option(help="auto, exact, mcsat, gibbs or pseudo-likelihood.")] = "auto",
    engine: options.Engine = "native",
    as_json: options.Json = False,
) -> None:
    """Learn the weights, and write the program with them."""
    model = reading.load(rules, engine)
    check_output(output, [rules, *training, *model._program.included])
    learned = model.learn(training, query, method=method, **vars(learning), **vars(running))
    with atomic_text(output) as stream:
        stream.write(str(learned))
    weights = [{"formula": formula, "weight": weight} for formula, weight in learned.weights]
    report({"weights": weights, "output": str(output)}, as_json, _show_weights)


def _show_weights(result: dict[str, Any]) -> None:
    for row in result["weights"]:
        print(f"{row['weight']:9.4f}  {row['formula']}")


@app.command()
@with_groups
def evaluate(
    rules: Rules,
    training: Training,
    query: Annotated[str, Option("--query", "-q", help="The predicates whose atoms to score.")],
    reading: Reading,
    running: Running,
    learning: Learning,
    folds: Annotated[
        bool, Option("--folds", help="Score each database with weights learned from the others.")
    ] = False,
    method: Annotated[str, Option(help="auto, exact, mcsat or gibbs.")] = "auto",
    learning_method: Annotated[str, Option(help="One of those, or pseudo-likelihood.")] = "auto",
    as_json: options.Json = False,
) -> None:
    """Score the query's marginals against its atoms in each database."""
    choices: dict[str, Any] = {"folds": folds, "method": method, "learning_method": learning_method}
    result = reading.load(rules).evaluate(
        training, query, **choices, **vars(learning), **vars(running)
    )
    report(result, as_json, _show_scores)


def _show_scores(result: dict[str, Any]) -> None:
    def figures(scores: dict[str, Any]) -> list[str]:
        values = (scores[key] for key in ("average_precision", "log_likelihood"))
        return ["" if value is None else f"{value:.4f}" for value in values]

    rows = [
        [one["database"], *figures(one), one["true_atoms"], one["atoms"]]
        for one in result["databases"]
    ]
    headers = ["database", "average precision", "log-likelihood", "true atoms", "atoms"]
    print_table(headers, [*rows, ["mean", *figures(result)]])


@app.command()
@with_groups
def check(
    rules: Rules,
    reading: Reading,
    query: Query = "",
    evidence: Evidence = None,
    as_json: options.Json = False,
) -> None:
    """Report a program's errors and its ground size, without running it."""
    report(reading.load(rules).check(query, evidence or ()), as_json, _show_check)


def _show_check(result: dict[str, Any]) -> None:
    print_table(["predicate", "is"], result["predicates"].items())
    print_table(["type", "constants"], result["constants"].items(), "Domains")
    rows = ((row["line"], f"{row['groundings']:,}", row["formula"]) for row in result["formulas"])
    print_table(["line", "at most", "formula"], rows, "Groundings")
    verdict = (
        ""
        if result["within_limit"]
        else ". With its atoms and quantifiers, it may pass --max-groundings"
    )
    print(f"\nNo errors. At most {result['groundings']:,} groundings{verdict}.")


@app.command()
def setup_pracmln(as_json: options.Json = False) -> None:
    """Install pracmln in an environment of its own, for --engine pracmln."""
    from rte_mln.pracmln.environment import install

    report({"environment": str(install())}, as_json)
