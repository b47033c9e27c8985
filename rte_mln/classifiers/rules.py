"""Read rule files as an entailment model, and check that they are one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from mln_models import FOLDER
from rte_mln.errors import BadInputError, suggestion
from rte_mln.features.evidence.registry import VALUES, EvidencePredicate
from rte_mln.mln.grounding.functions import is_plain
from rte_mln.mln.grounding.joins import split_cases
from rte_mln.mln.language.files import read_text
from rte_mln.mln.language.parser import extend_program, parse_program
from rte_mln.mln.language.syntax import (
    BARE_CONSTANT,
    KEEP_SIGNS,
    Atom,
    Connective,
    Exists,
    Expression,
    Formula,
    Predicate,
    Program,
    Variable,
    atoms,
    format_constant,
    leaves,
)
from rte_mln.pairs import CONTRADICTION, ENTAILMENT, NEUTRAL, NOT_ENTAILMENT

QUERY = "Entailment"
# The verdict on an answer, and the evidence that orders its claims. See answer.mln.
ALL_ENTAILED, CLAIM_ORDER = "AllEntailed", ("FirstClaim", "NextClaim")
ENTAILS, DOES_NOT_ENTAIL = "True", "False"
TWO_WAY = {ENTAILS: ENTAILMENT, DOES_NOT_ENTAIL: NOT_ENTAILMENT}
THREE_WAY = {ENTAILS: ENTAILMENT, "Neutral": NEUTRAL, "Contradiction": CONTRADICTION}
ALIGNED_ONLY, GRAPH_ALIGNMENT, SELECT_SENTENCES, _ = OPTIONS = (
    "aligned-only",
    "graph-alignment",
    "select-sentences",
    KEEP_SIGNS,
)
_QUERY_DECLARATION = Predicate(QUERY, ("decision", "pid"), exclusive=(0,))


@dataclass
class RuleFiles:
    """The text of a model's rules, whole, so that a saved model needs no other file."""

    source: str
    text: str
    # By the including file, then by the name that it includes: the path and the text.
    included: dict[str, dict[str, tuple[str, str]]] = field(default_factory=dict)
    # The path and the text of each file that was added after training.
    added: list[tuple[str, str]] = field(default_factory=list)
    encoding: str = "utf-8"
    # The added files that may include only shipped ones, since a stranger wrote them.
    confined: tuple[str, ...] = ()

    def include(self, name: str, source: str) -> tuple[str, str]:
        """A name is looked up beside the including file, and then among the shipped models."""
        known = self.included.setdefault(source, {})
        if name not in known:
            shipped = sorted(path.name for path in FOLDER.glob("*.mln"))
            if source in self.confined and name not in shipped:
                raise BadInputError(f"these rules may include only {', '.join(shipped)}.")
            path = Path(source).parent / name
            is_shipped = Path(source).parent.name == FOLDER.name or not path.exists()
            if (is_shipped or source in self.confined) and (FOLDER / name).is_file():
                known[name] = f"{FOLDER.name}/{name}", read_text(FOLDER / name)
            else:
                known[name] = str(path), read_text(path, self.encoding)
        return known[name][1], known[name][0]


def parse_rules(files: RuleFiles, evidence: Mapping[str, EvidencePredicate]) -> Program:
    declared = [_QUERY_DECLARATION, *(predicate.declaration for predicate in evidence.values())]
    program = parse_program(files.text, files.source, declared, files.include)
    if QUERY not in program.used_predicates():
        problem = f"no formula names {QUERY}. Add one such as: Overlap(p, +n) => {QUERY}(+d, p)"
        raise BadInputError(problem, files.source)
    decisions = program.domains.setdefault(program.predicates[QUERY].types[0], [])
    labels = TWO_WAY if set(decisions).isdisjoint(THREE_WAY.keys() - TWO_WAY) else THREE_WAY
    for source, text in files.added:
        trained = len(program.formulas)
        extend_program(program, text, source, files.include)
        _check_weighted(program.formulas[trained:], source)
    for option, line in program.options.items():
        if option not in OPTIONS:
            raise BadInputError(
                f"unknown option {option!r}. Use {', '.join(OPTIONS)}.", files.source, line
            )
    for formula in program.formulas:
        if formula.probability or not is_plain(formula.body):
            raise formula.error(
                "an entailment model takes no functions, arithmetic or probability constraints. "
                "Compute them in a predicate of your own, with `@predicate`."
            )
        _check_atoms(formula, program, evidence, [*labels, DOES_NOT_ENTAIL])
        _check_tied_to_one_pair(formula, program)
    decisions[:] = labels
    if labels is THREE_WAY:
        program.formulas = [
            replace(one, body=_spell_out_false(one.body)) for one in program.formulas
        ]
    program.predicates = {name: program.predicates[name] for name in program.used_predicates()}
    return program


def labels_of(program: Program) -> dict[str, str]:
    """The label that each of the program's decisions stands for."""
    decisions = program.domains[program.predicates[QUERY].types[0]]
    return TWO_WAY if DOES_NOT_ENTAIL in decisions else THREE_WAY


def _spell_out_false(expression: Expression) -> Expression:
    """Among three labels, `False` is either of the last two."""
    if isinstance(expression, Connective):
        return replace(expression, operands=tuple(map(_spell_out_false, expression.operands)))
    if isinstance(expression, Exists):
        return replace(expression, body=_spell_out_false(expression.body))
    match expression:
        case Atom(predicate, (decision, pair)) if (predicate, decision) == (QUERY, DOES_NOT_ENTAIL):
            return Connective("not", (Atom(QUERY, (ENTAILS, pair)),))
    return expression


def _check_weighted(formulas: list[Formula], source: str) -> None:
    if not formulas:
        raise BadInputError(
            f"there is no formula here. One looks like: -2 Negated(w, p) => {QUERY}(True, p)",
            source,
        )
    for formula in formulas:
        if not (formula.has_weight or formula.hard):
            raise formula.error(
                "an added formula is not trained. Begin it with a weight, or end it with '.'."
            )


def _check_atoms(
    formula: Formula,
    program: Program,
    evidence: Mapping[str, EvidencePredicate],
    decisions: Iterable[str],
) -> None:
    for atom in atoms(formula.body):
        name = atom.predicate
        if program.predicates[name].closed and name not in evidence:
            hint = suggestion(name, list(evidence))
            raise formula.error(f"nothing computes the evidence predicate {name}.{hint}")
        types = evidence[name].declaration.types if name in evidence else ()
        for term, kind in zip(atom.terms, ["decision"] if name == QUERY else types, strict=False):
            known = dict.fromkeys(decisions if name == QUERY else VALUES.get(kind, ()))
            spelled = {value.lower(): format_constant(value, BARE_CONSTANT) for value in known}
            if isinstance(term, Variable) and term.name in spelled:
                problem = (
                    f"{term.name} reads as a variable. Write {spelled[term.name]}, or rename it."
                )
                raise formula.error(problem)
            if known and isinstance(term, str) and term not in known:
                raise formula.error(f"unknown {kind} {term}. Use {', '.join(spelled.values())}.")


def _check_tied_to_one_pair(formula: Formula, program: Program) -> None:
    """Pairs are decided in batches, so a loose variable would range over the other pairs too."""
    closed = {name for name, predicate in program.predicates.items() if predicate.closed}
    fixed = {name for name, constants in program.domains.items() if constants}
    fixed -= {name for predicate in closed for name in program.predicates[predicate].types}
    fixed.add(program.predicates[QUERY].types[0])

    def check(body: Exists | None, types: dict[str, str], tied: set[str]) -> None:
        loose = {name for name, type_name in types.items() if type_name not in fixed}
        parts = {name for name in loose if types[name] in ("pid", "vid", "aid", "wid")}
        for case in split_cases(formula, closed, quantified=body.body if body else None):
            ties = [
                {term.name for term in leaf.terms if isinstance(term, Variable)}
                for leaf in case.true
                if isinstance(leaf, Atom)
            ]
            first = sorted(parts, key=lambda name: (types[name] != "pid", name))[:1]
            reached = set(tied if body else first)
            for _ in ties:
                reached.update(*(tie for tie in ties if tie & reached & parts))
            if untied := sorted(loose - reached):
                raise formula.error(
                    f"{untied[0]} is not tied to the pair, so it would range over other pairs "
                    "too. Name it with the pair in a condition that is not negated, or write: "
                    f"!(EXIST {untied[0]} ...)"
                )
            if isinstance(case.residue, bool):
                continue
            for leaf in leaves(case.residue):
                if isinstance(leaf, Exists):
                    check(leaf, types | dict(leaf.variables), reached - dict(leaf.variables).keys())

    check(None, dict(formula.variable_types), set())
