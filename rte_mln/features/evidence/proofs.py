"""Evidence that settles a claim: it accounts for all of it, or finds one definite fault in it.

Where a premise is in doubt there is no proof, and softer evidence decides.
"""

from collections.abc import Iterator
from typing import NamedTuple

from mln_models import word_list
from rte_mln.features.evidence import structure
from rte_mln.features.evidence.aligned_pair import AlignedPair, Mention
from rte_mln.features.evidence.figures import figure_kind, figure_mention
from rte_mln.features.evidence.registry import Atoms, evidence
from rte_mln.features.semantics.edits import EQUAL, Edit, describe
from rte_mln.features.semantics.figure_judging import BOUNDED, CALCULATED, STATED, TIMED, Judgement
from rte_mln.features.semantics.figures.arithmetic import GAP, PERCENT_GAP, quantity_of
from rte_mln.features.semantics.figures.bounds import EXCLUDED, IMPLIED, OPEN, is_bounded
from rte_mln.features.semantics.figures.meaning import Figure, direction_of
from rte_mln.features.semantics.figures.measures import PERCENT, is_ambiguous
from rte_mln.features.semantics.figures.places import Place
from rte_mln.features.semantics.figures.quantities import Quantity
from rte_mln.features.semantics.figures.working_choice import asks_for, chance_of
from rte_mln.features.semantics.loose_ends import has_a_loose_end
from rte_mln.features.semantics.polarity import DOWN, NEITHER, UP
from rte_mln.text.passage import Passage, Token

_PROVED, _REFUTED, _UNLICENSED = "proved", "refuted", "unlicensed"
_DIRECTIONS = {UP: "upward", DOWN: "downward", NEITHER: "nonmonotone"}
_MOST_UNLICENSED_EDITS = 2
_LONGEST_SURE_STEP = 3
# The least share of the claim's words that must stand with the text's figure. A refutation allows
# one new word, since a reworded claim is no likelier to be right for that.
_TIED = 0.55
_NEW_WORDS_IN_A_REFUTATION, _NEW_WORDS_BESIDE_A_WORKING = 1, 2
# With this chance that the claim asks for what gives its figure, nothing refutes it.
_MAY_FIT = 0.2
_SHORT_CLAIM_WORDS = 5
_SIGNS_IN_WORDS = ("over", "under", "above", "below", "behind", "short", "down")
_OPEN_ENDED = ("since", "from", "until", "through")


class _Settled(NamedTuple):
    outcome: str
    step: Mention
    method: str


def new_words(pair: AlignedPair, judged: Judgement) -> list[Token]:
    """The claim's that the text lacks, less those that only say how a figure is meant."""
    idle = word_list("measuring_words") | word_list("linking_verbs")
    working, counted = judged.chosen, judged.figure.bare[1]
    is_worked = judged.method in (CALCULATED, TIMED)

    def is_idle(word: Token) -> bool:
        if not idle.isdisjoint([word.lemma, word.word.lower()]):
            return True
        if working is None or not is_worked:
            return False
        if direction_of(word):
            return working.operation in (GAP, PERCENT_GAP)
        return word.lemma == counted or asks_for(word, working)

    return [w for w in pair.support.words if not (pair.support.candidates(w) or is_idle(w))]


def _logic_differs(pair: AlignedPair, judged: Judgement) -> bool:
    """Whether a word such as "not", "unless" or "before" stands on one side alone."""
    support = pair.support
    figures: tuple[Figure, ...] = (
        *support.quantities,
        *support.periods,
        *support.text_quantities,
        *support.text_periods,
    )
    inside = {token for figure in figures for token in figure.tokens}
    theirs = [word for ground in judged.grounds for word in ground.words] or pair.text.tokens

    def logical(words: list[Token]) -> set[str]:
        lemmas = (
            "not" if word.dep == "neg" else word.lemma for word in words if word not in inside
        )
        return set(lemmas) & word_list("logical_words")

    ours, given = logical(pair.hypothesis.tokens), logical(theirs)
    return bool(ours - logical(pair.text.tokens) or (ours ^ given) & word_list("scope_words"))


def _drops_a_restriction(pair: AlignedPair, judged: Judgement) -> bool:
    """A statistic of teenagers says nothing of everyone."""
    if not any(
        isinstance(one.figure, Quantity) and one.figure.unit == PERCENT for one in judged.grounds
    ):
        return False
    used = pair.support.used
    words = (word for one in judged.grounds for word in one.words if word not in one.figure.tokens)
    return judged.method != CALCULATED and any(
        word not in used and word.pos in ("NOUN", "ADJ") and not used.isdisjoint(word.ancestors())
        for word in words
    )


def _may_measure_another_thing(pair: AlignedPair, judged: Judgement) -> bool:
    """Whether the text's figure hangs on a word that the claim lacks, or is scaled by one."""
    if judged.method in (CALCULATED, TIMED) or not judged.grounds:
        return False
    (ground,), support = judged.grounds, pair.support
    used = support.used
    used.update(t for one in pair.figures for other in one.grounds for t in other.figure.tokens)
    spare = [word for word in ground.own if word not in used]
    if any(word.lemma in word_list("scaling_words") or word.pos == "NUM" for word in spare):
        return judged.verdict != IMPLIED
    first = ground.figure.tokens[0].index
    before = [w for w in ground.own if w.index < first and w.pos in ("NOUN", "VERB")]
    governor = max(before, key=lambda word: word.index, default=None)
    idle = word_list("measuring_words") | word_list("linking_verbs")
    return governor in spare and governor is not None and governor.lemma not in idle


def _keeps_the_rest(pair: AlignedPair, judged: Judgement) -> bool:
    """Whether the claim's other words have the text's roles and signs."""
    faults = [structure.negated, structure.hedged]
    if judged.method not in (CALCULATED, TIMED):
        faults += [structure.swapped_roles, structure.wrong_roles, structure.antonyms]
    return not (_logic_differs(pair, judged) or any(list(find(pair)) for find in faults))


def method_of(judged: Judgement) -> str:
    if judged.method in (CALCULATED, TIMED):
        return "arithmetic" if judged.method == CALCULATED else "duration"
    return "amount" if figure_kind(judged) == "number" else "time"


def stands_elsewhere(pair: AlignedPair, judged: Judgement) -> bool:
    """Whether a part of the sources that was not retrieved has the claim's figure."""
    index, figure = pair.setting.sources.index, judged.figure
    if isinstance(figure, Quantity):
        count = sum(numeral.value == figure.value for numeral in index.numerals)
        return count > sum(one.value == figure.value for one in pair.support.text_quantities)
    words = [token.word for token in figure.tokens if token.pos in ("NUM", "PROPN")]
    return all(map(index.has, words)) and not all(word in pair.text.text for word in words)


def _only_rewords(pair: AlignedPair, judged: Judgement) -> bool:
    """That "10" is "ten" settles nothing of a long claim, and "56 percent" is not "56"."""
    if judged.method != BOUNDED or not isinstance(ours := judged.figure, Quantity):
        return False
    theirs = judged.grounds[0].figure
    assert isinstance(theirs, Quantity)
    if theirs.unit != ours.unit and any(map(is_ambiguous, (theirs.unit, ours.unit))):
        return True
    is_long = len(pair.support.words) > _SHORT_CLAIM_WORDS or judged.tie < 1
    is_same = theirs.value == ours.value and not ours.bound
    return not theirs.is_comparable(ours) or (is_same and is_long)


def _has_another_reading(pair: AlignedPair, judged: Judgement, new: list[Token]) -> bool:
    """Whether the claim's figure may be right, and of something that the text's is not."""
    if any(word.pos in ("NOUN", "PROPN") and word in judged.claim.own for word in new):
        return True
    others = [one for one in pair.figures if one is not judged]
    if judged.is_misplaced or not judged.grounds:
        return False
    (ground,) = judged.grounds
    # When it finishes is not when it starts.
    if any(word.pos == "VERB" and word in judged.claim.own for word in new):
        return True
    # In a rule or a restriction, a figure that seems exact may be a bound that we failed to read.
    is_general = {ground.place, judged.claim.place} & {Place.RESTRICTION}
    is_open_ended = ground.beside[0] in _OPEN_ENDED
    is_reworded = ground.beside[0] != judged.claim.beside[0]
    if (is_general and (is_reworded or is_open_ended)) or (is_open_ended and is_reworded):
        return True
    # In "70 GB over the 500 GB", the claim has the text's figure too.
    if any(ground in one.grounds or one.verdict == OPEN for one in others):
        return True
    if not isinstance(judged.figure, Quantity) or not isinstance(ground.figure, Quantity):
        return False
    is_bare = not (judged.figure.unit and ground.figure.unit)
    return is_bare and judged.claim.beside[0] != ground.beside[0]


def is_denied_or_supposed(passage: Passage) -> bool:
    return any(word.dep == "neg" or word.lemma in ("no", "if", "would") for word in passage.tokens)


def _is_of_the_same_thing(pair: AlignedPair, judged: Judgement) -> bool:
    """By the letter of the two sentences."""
    is_tied = judged.tie >= _TIED and not _may_measure_another_thing(pair, judged)
    return is_tied and _keeps_the_rest(pair, judged)


def _proves(pair: AlignedPair, judged: Judgement) -> bool:
    worked = [one for one in pair.figures if one.method != STATED]
    if any(one.is_in_doubt for one in pair.figures) or not _is_of_the_same_thing(pair, judged):
        return False
    is_reworded = all(_only_rewords(pair, one) for one in worked)
    return not (is_reworded or new_words(pair, judged) or _drops_a_restriction(pair, judged))


def _is_the_only_fault(pair: AlignedPair, judged: Judgement) -> bool:
    new = new_words(pair, judged)
    return len(new) <= _NEW_WORDS_IN_A_REFUTATION and _is_of_the_same_thing(pair, judged)


def _drops_a_rate(judged: Judgement) -> bool:
    """A dose every 6 hours says nothing of how many are taken in all."""
    has_rate = judged.method == STATED and bool(quantity_of(judged.grounds[0]).rate)
    return has_rate and not quantity_of(judged.claim).rate


def _may_be_the_texts(pair: AlignedPair, judged: Judgement) -> bool:
    """Where the text has this number too, only a plain claim is surely of another."""
    if not isinstance(asked := judged.figure, Quantity):
        return False
    is_there = any(abs(one.value) == abs(asked.value) for one in pair.support.text_quantities)
    is_plain = len(pair.figures) == 1 and asked.value >= 0 and not new_words(pair, judged)
    is_a_slip = any(one.figure.bare[0] == asked.value for one in judged.grounds)
    may_fit = not is_a_slip and chance_of(IMPLIED, judged.choices) >= _MAY_FIT
    return (is_there and not is_plain) or may_fit


def has_its_sign_in_words(judged: Judgement) -> bool:
    """A variance of -5 is "5 over", or "5 short"."""
    is_opposite = any(one.figure.bare[0] == -judged.figure.bare[0] for one in judged.grounds)
    is_worded = bool(judged.claim.direction) or judged.claim.beside[1] in _SIGNS_IN_WORDS
    return judged.method == STATED and is_opposite and is_worded


def _refutes(pair: AlignedPair, judged: Judgement) -> bool:
    # A figure that is worked out may be of a time, or a count, that the text never names.
    if any(one.working for one in pair.figures if one is not judged):
        return False
    if _may_be_the_texts(pair, judged) or has_its_sign_in_words(judged):
        return False
    new = new_words(pair, judged)
    if judged.chosen is None:
        return _is_the_only_fault(pair, judged) and not _has_another_reading(pair, judged, new)
    if is_denied_or_supposed(pair.hypothesis) and not is_denied_or_supposed(pair.text):
        return False
    # The choice of the working has weighed the other words already.
    is_rule = any(one.place is Place.RESTRICTION for one in (judged.claim, *judged.grounds))
    return not (is_rule or _drops_a_rate(judged)) and len(new) <= _NEW_WORDS_BESIDE_A_WORKING


def _is_a_loose_bound(judged: Judgement) -> bool:
    return bool(judged.counterpart) and judged.meets_rule is None and is_bounded(judged.figure)


def _by_figures(pair: AlignedPair) -> Iterator[_Settled]:
    failing = [one for one in pair.figures if one.verdict != IMPLIED]
    excluded = [one for one in failing if one.verdict == EXCLUDED]
    worked = [one for one in pair.figures if one.method != STATED]
    judged = next(iter(excluded or failing or worked), None)
    if judged is None or judged.is_in_doubt or len({figure_kind(one) for one in failing}) > 1:
        return
    if has_a_loose_end(judged, pair.support, pair.text):
        return
    step = figure_mention(pair, judged)
    if not failing:
        if _proves(pair, judged):
            why = step.why or f'"{step.text}" implies "{step.hypothesis}"'
            yield _Settled(_PROVED, step._replace(why=why), method_of(judged))
    elif stands_elsewhere(pair, judged):
        return
    elif excluded:
        if _refutes(pair, judged):
            conflict = f'"{step.hypothesis}" conflicts with "{step.text}"'
            why = f'"{step.hypothesis}" does not follow: {step.why}' if step.why else conflict
            yield _Settled(_REFUTED, step._replace(why=why), method_of(judged))
    elif _is_a_loose_bound(judged) and _is_the_only_fault(pair, judged):
        why = f'"{step.text}" leaves "{step.hypothesis}" open'
        yield _Settled(_UNLICENSED, step._replace(why=why), method_of(judged))


def _is_sure(pair: AlignedPair, edit: Edit) -> bool:
    """Another sentence may supply what is added, and a negation seldom reaches a long phrase."""
    index = pair.setting.sources.index
    if not edit.theirs:
        return not all(index.has(word.word) for word in edit.ours)
    return len(edit.theirs) <= _LONGEST_SURE_STEP or edit.is_never_valid


def _by_edits(pair: AlignedPair) -> Iterator[_Settled]:
    edits = pair.edits
    if edits is None or any(edit.relation is None for edit in edits):
        return
    invalid = [edit for edit in edits if not edit.is_valid]
    if invalid and len(edits) > _MOST_UNLICENSED_EDITS:
        return
    # Words that have only moved, or changed their form, are no new words.
    added = [word for edit in invalid for word in edit.ours if word in pair.support.words]
    if len(edits) > 1 and added and all(map(pair.support.candidates, added)):
        return
    if invalid and not any(_is_sure(pair, edit) for edit in invalid):
        return
    steps = invalid or [edit for edit in edits if edit.relation != EQUAL] or edits
    if not steps or (not invalid and any(one.verdict != IMPLIED for one in pair.figures)):
        return
    direction = min((edit.polarity.direction for edit in steps), key=[DOWN, NEITHER, UP].index)
    why = "; ".join(describe(edit, pair.text, pair.hypothesis) for edit in steps)
    theirs = " ".join(token.word for edit in steps for token in edit.theirs)
    step = pair.mention("E", theirs, (token for edit in steps for token in edit.ours), why)
    yield _Settled(_UNLICENSED if invalid else _PROVED, step, _DIRECTIONS[direction])


def steps_in(pair: AlignedPair) -> list[_Settled]:
    """Figures come first: they know more of bounds than words do."""
    return list(_by_figures(pair)) or list(_by_edits(pair))


def _settled(pair: AlignedPair, outcome: str) -> Atoms:
    for settled in steps_in(pair):
        if settled.outcome == outcome:
            step = settled.step._replace(
                constant=f"{pair.pid}_S", why=settled.step.why[:1].upper() + settled.step.why[1:]
            )
            yield step, pair.pid, settled.method


@evidence("ProvedBy", "wid", "pid", "method")
def proved(pair: AlignedPair) -> Atoms:
    """All of the claim follows from the text: by amount, arithmetic, time or duration, or by
    upward or downward steps between words. `{w.why}` names the step."""
    return _settled(pair, _PROVED)


@evidence("RefutedBy", "wid", "pid", "method")
def refuted(pair: AlignedPair) -> Atoms:
    """The rest of the claim is the text's, and this figure cannot be right."""
    return _settled(pair, _REFUTED)


@evidence("UnlicensedStep", "wid", "pid", "method")
def unlicensed(pair: AlignedPair) -> Atoms:
    """The claim is the text's but for this step, which does not follow."""
    return _settled(pair, _UNLICENSED)
