"""What a Markov logic program is made of."""

import json
import logging
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

from rte_mln.errors import BadInputError, InputError

_log = logging.getLogger(__name__)
# The option under which learning may shrink a written weight to 0, and never reverse it.
KEEP_SIGNS = "keep-signs"
DEFAULT_SD = 1.0
Syntax: TypeAlias = Literal["alchemy", "pracmln"]
# pracmln has two grammars. In both a quantifier takes only what comes next, and in the standard
# one `v` binds tighter than `^`.
Grammar: TypeAlias = Literal["alchemy", "standard", "marked"]
MAX_RANGE = 1_000_000
# A `.mln` file reads a word in lower case as a variable, and a `.db` file has no variables.
BARE_CONSTANT = re.compile(r"[A-Z][A-Za-z0-9_]*|[0-9]+")
BARE_IN_DATABASE = re.compile(r"[\w'.-]+")
ARITHMETIC = ("+", "-", "*", "/", "%")
INTEGER = re.compile(r"-?[0-9]{1,9}")
# A predicate with no arguments is held with one, which is this constant of a type of this name.
UNIT = "\0"


@dataclass(frozen=True)
class Variable:
    name: str


@dataclass(frozen=True)
class Application:
    """A declared function of some terms, or one of `ARITHMETIC` of two."""

    function: str
    arguments: tuple["Term", ...]


Term: TypeAlias = Variable | Application | str


@dataclass(frozen=True)
class Atom:
    predicate: str
    terms: tuple[Term, ...]


@dataclass(frozen=True)
class Equality:
    terms: tuple[Term, Term]
    # Or a comparison of integers: <, <=, > or >=.
    operator: str = "="


@dataclass(frozen=True)
class Connective:
    operator: "Operator"
    operands: tuple["Expression", ...]


@dataclass(frozen=True)
class Exists:
    """`FORALL x A` is held as `!EXIST x !A`."""

    # The name and the type of each variable that it binds.
    variables: tuple[tuple[str, str], ...]
    body: "Expression"


@dataclass(frozen=True)
class Slot:
    """The place of a ground atom, in a formula whose quantifiers have been expanded."""

    number: int


Operator: TypeAlias = Literal["not", "and", "or", "iff"]
Leaf: TypeAlias = Atom | Equality | Exists | Slot
Expression: TypeAlias = Leaf | Connective


@dataclass(frozen=True)
class Predicate:
    name: str
    types: tuple[str, ...]
    # Positions marked `!`: for any value of the others, exactly one value here is true.
    exclusive: tuple[int, ...] = ()
    # They are marked `?` instead, and at most one value is true.
    optional: bool = False
    closed: bool = False
    # A real predicate's atoms carry a number, which scales each grounding that they are in.
    real: bool = False
    # A function is held as a closed predicate, whose first argument is its value.
    function: bool = False
    # For one that stands for arithmetic: what holds of its arguments, which are named 0, 1, ...
    condition: Equality | None = None


@dataclass(frozen=True)
class Formula:
    body: Expression
    text: str
    source: str
    line: int
    variable_types: Mapping[str, str]
    # Variables marked `+`: each combination of their values has a weight of its own.
    per_constant: tuple[str, ...] = ()
    # Before learning, this is the mean of the Gaussian prior and `sd` its standard deviation.
    weight: float = 0.0
    has_weight: bool = True
    sd: float = DEFAULT_SD
    has_sd: bool = False
    hard: bool = False
    reason: str = ""
    # In square brackets: its weight is never shared among its clauses.
    whole: bool = False
    # Variables marked `+` whose values count in one order only.
    unique: tuple[str, ...] = ()
    # From `P(F) = 0.2`: the weight is fitted to give the formula this probability.
    probability: float | None = None

    def error(self, problem: str) -> InputError:
        return BadInputError(problem, self.source, self.line)


@dataclass
class Program:
    domains: dict[str, list[str]] = field(default_factory=dict)
    predicates: dict[str, Predicate] = field(default_factory=dict)
    formulas: list[Formula] = field(default_factory=list)
    # Settings for whatever runs the program, with the line of each.
    options: dict[str, int] = field(default_factory=dict)
    included: list[str] = field(default_factory=list)
    # That of its first file, in which a query is read too.
    grammar: Grammar = field(default="alchemy", compare=False)

    def used_predicates(self) -> list[str]:
        """The predicates that some formula names, in order of appearance."""
        names = (atom.predicate for formula in self.formulas for atom in atoms(formula.body))
        return list(dict.fromkeys(names))


def leaves(expression: Expression) -> Iterator[Leaf]:
    if isinstance(expression, Connective):
        for operand in expression.operands:
            yield from leaves(operand)
    else:
        yield expression


def atoms(expression: Expression) -> list[Atom]:
    """The distinct atoms, those under quantifiers too, in order of appearance."""
    found: list[Atom] = []
    for leaf in leaves(expression):
        if isinstance(leaf, Exists):
            found += atoms(leaf.body)
        elif isinstance(leaf, Atom):
            found.append(leaf)
    return list(dict.fromkeys(found))


def free_variables(expression: Expression) -> set[str]:
    names: set[str] = set()
    for leaf in leaves(expression):
        if isinstance(leaf, Exists):
            names |= free_variables(leaf.body).difference(dict(leaf.variables))
        elif not isinstance(leaf, Slot):
            names.update(name for term in leaf.terms for name in variables_in(term))
    return names


def variables_in(term: Term) -> list[str]:
    if isinstance(term, Application):
        return [name for argument in term.arguments for name in variables_in(argument)]
    return [term.name] if isinstance(term, Variable) else []


def map_leaves(expression: Expression, change: Callable[[Leaf], Expression]) -> Expression:
    if not isinstance(expression, Connective):
        return change(expression)
    operands = tuple(map_leaves(operand, change) for operand in expression.operands)
    return Connective(expression.operator, operands)


def substitute(expression: Expression, values: Mapping[str, Term]) -> Expression:
    """Replace free variables."""

    def in_term(term: Term) -> Term:
        if isinstance(term, Application):
            return Application(term.function, tuple(map(in_term, term.arguments)))
        return values.get(term.name, term) if isinstance(term, Variable) else term

    def change(leaf: Leaf) -> Leaf:
        if isinstance(leaf, Exists):
            free = {name: values[name] for name in values.keys() - dict(leaf.variables)}
            return replace(leaf, body=substitute(leaf.body, free))
        if isinstance(leaf, Slot):
            return leaf
        terms = list(map(in_term, leaf.terms))
        if isinstance(leaf, Atom):
            return Atom(leaf.predicate, tuple(terms))
        return Equality((terms[0], terms[1]), leaf.operator)

    return map_leaves(expression, change)


def negate(operand: Expression) -> Expression:
    if isinstance(operand, Connective) and operand.operator == "not":
        return operand.operands[0]
    return Connective("not", (operand,))


def implies(premise: Expression, conclusion: Expression) -> Expression:
    return Connective("or", (Connective("not", (premise,)), conclusion))


def conjunction(operands: Sequence[Expression]) -> Expression:
    return Connective("and", tuple(operands)) if len(operands) > 1 else operands[0]


def connect(operator: Operator, operands: Sequence[Expression | bool]) -> Expression | bool:
    """Apply a connective, and simplify by the operands whose truth is known."""
    undecided = tuple(operand for operand in operands if not isinstance(operand, bool))
    if operator == "not":
        return negate(undecided[0]) if undecided else not operands[0]
    if operator == "iff":
        for known, other in (operands, operands[::-1]):
            if isinstance(known, bool):
                return other if known else connect("not", [other])
        return Connective("iff", undecided)
    deciding = operator == "or"
    if any(operand is deciding for operand in operands):
        return deciding
    if len(undecided) < 2:
        return undecided[0] if undecided else not deciding
    return Connective(operator, undecided)


def assume(expression: Expression, leaf: Leaf, truth: bool) -> Expression | bool:
    """Simplify an expression, given the truth of one of its leaves."""
    if not isinstance(expression, Connective):
        return truth if expression == leaf else expression
    return connect(expression.operator, [assume(one, leaf, truth) for one in expression.operands])


def expand_ranges(members: Sequence[str | None]) -> list[str]:
    """The constants of a domain, among whose members None stands for `...`."""
    constants: list[str] = []
    padded = ["", *members, ""]
    for before, member, after in zip(padded, members, padded[2:], strict=False):
        if member is not None:
            constants.append(member)
            continue
        if not all(re.fullmatch(r"-?[0-9]{1,18}", end or "") for end in (before, after)):
            raise ValueError("a range lies between two integers, such as {1, ..., 10}.")
        first, last = int(before or 0), int(after or 0)
        if not 0 <= last - first <= MAX_RANGE:
            raise ValueError(f"a range rises, and holds at most {MAX_RANGE:,} integers.")
        if len(constants) > 1 and INTEGER.fullmatch(earlier := constants[-2]):
            _warn_of_step(int(earlier), first, last)
        constants += map(str, range(first + 1, last))
    return constants


def _warn_of_step(earlier: int, first: int, last: int) -> None:
    step = first - earlier
    if step > 1 and last > first and (last - first) % step == 0:
        written = f"{{{earlier}, {first}, ..., {last}}}"
        _log.warning(
            "warning: %s has every integer from %d on. Ranges have no step.", written, first
        )


def read_constant(spelling: str) -> str:
    """The name of a bare or quoted constant."""
    try:
        return str(json.loads(spelling, strict=False)) if spelling[0] == '"' else spelling
    except ValueError as error:
        raise ValueError(f"bad escape in {spelling}. Write a backslash as \\\\.") from error


def format_constant(name: str, bare: re.Pattern[str] = BARE_IN_DATABASE) -> str:
    """Quote a constant that would not read back as itself."""
    return name if bare.fullmatch(name) else json.dumps(name, ensure_ascii=False)


def format_atom(predicate: str, constants: tuple[str, ...]) -> str:
    if constants == (UNIT,):
        return predicate
    return f"{predicate}({','.join(map(format_constant, constants))})"
