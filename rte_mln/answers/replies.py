"""Join a bare reply and its question into a statement: "Who won?" and "Leeds" say "Leeds won"."""

import re
from itertools import pairwise

from rte_mln.text.cleaning import clean
from rte_mln.text.mapped import Mapped, join
from rte_mln.text.parser import parse_texts
from rte_mln.text.passage import Token
from rte_mln.text.sentences import split_sentences

_YES = "yes|yep|yeah|correct|true|that's (?:right|correct)|absolutely|definitely"
_STRESS = "(?:unfortunately|sadly|absolutely|definitely|certainly|of course|I'm afraid)"
_AUXILIARIES = "is|are|was|were|can|does|do|did|will|has|have"
# A whole reply such as "It sure can!" or "They don't."
_BY_A_VERB = re.compile(
    r"(?P<word>(?:it|they|you|he|she|there) (?:sure |certainly )?"
    rf"(?:(?P<yes>{_AUXILIARIES})|(?:{_AUXILIARIES}|ca|wo)(?: ?not|n't)))\W*$(?P<rest>)",
    re.IGNORECASE,
)
_YES_OR_NO = re.compile(
    r"(?:(?:short )?answer: |the (?:short )?answer is:? )?"
    rf"(?P<word>{_STRESS} not|not at all|(?:{_STRESS},? )?"
    rf"(?:(?P<yes>{_YES})|nope|no|false))\b"
    r"(?:\W*$|(?:[,;:.!]| ?[—–]| -| ?[☀-➿🌀-🫶]+) *(?P<rest>.+))",
    re.IGNORECASE,
)
_TRUE_OR_FALSE = re.compile(
    r"^(?:true or false\W+|is it true that )|\W+(?:true or false|right|correct)$", re.IGNORECASE
)
# "Yes" to a request promises an answer, and states nothing.
_REQUEST = re.compile(
    r"(?:can|could|would|will) you (?:\w+ )?"
    r"(?:(?:tell|give|show|help) (?:me|us)|explain|list|describe|summari[sz]e|clarify|help)\b",
    re.IGNORECASE,
)
_FIRST_PERSON = re.compile(r"\b(?:I am|I was|I|me|my)\b")
_TO_THE_READER = {"I am": "you are", "I was": "you were", "I": "you", "me": "you", "my": "your"}
_OWN_CASE = re.compile(r"\b(?:I|[Mm]y|[Ww]e|[Oo]ur)\b")
_ECHO = re.compile(r"(?:it|he|she|they|there|we|you) \w+(?:n't| not)?\W*$", re.IGNORECASE)
_NEGATIVE_OPENING = re.compile(r"^(\w+)n't\b")
_CONTRACTED = {"ca": "Can", "wo": "Will", "sha": "Shall"}
_LONGEST_BARE_REPLY = 7
_SUBJECTS = ("nsubj", "nsubjpass", "expl")
_PREPOSITION = {"when": "in", "where": "in", "why": "because of"}


def _affirmative(match: re.Match[str]) -> str:
    return _CONTRACTED.get(match[1].lower(), match[1])


def _last_question(text: str) -> str:
    """Without its "n't", since "Yes" affirms whichever way the question leans."""
    text = clean(Mapped.verbatim(text)).text
    sentences = [text[start:end] for start, end in split_sentences(text)] or [""]
    asked = [one for one in sentences if one.endswith("?")] or sentences
    return _NEGATIVE_OPENING.sub(_affirmative, asked[-1].rstrip("?. "))


def _polar(reply: str) -> re.Match[str] | None:
    return _YES_OR_NO.match(reply) or _BY_A_VERB.match(reply)


def is_polar(reply: str) -> bool:
    return bool(_polar(reply))


def readers_own_case(question: str) -> str:
    """What the asker says of themselves, on which an answer may build as on a source."""
    text = clean(Mapped.verbatim(question)).text
    sentences = (text[start:end] for start, end in split_sentences(text))
    return " ".join(one for one in sentences if _OWN_CASE.search(one) and not one.endswith("?"))


def _is_plain(auxiliary: Token) -> bool:
    """Whether the parser found the subject between a question's two verbs, as it should stand."""
    if auxiliary.lemma == "be":
        return True
    subject = auxiliary.head.child(*_SUBJECTS)
    return bool(subject and subject.start == 1 and subject.end <= auxiliary.head.index)


def _is_an_order(question: str) -> bool:
    ((words, _),) = parse_texts([f"{question}."])
    return any(word.is_root and word.tag == "VB" and not word.child(*_SUBJECTS) for word in words)


def _affirmed(question: str, negation: str) -> str:
    """What "Yes" or "No" says. Nothing, if the question asks for neither."""
    statement = _TRUE_OR_FALSE.sub("", question)
    if statement != question:
        return f"it is not true that {statement}" if negation else statement
    # "In Leeds, does it rain?", or the first of two: "Is it open, and when?"
    clauses = re.split(
        r"[,;:] (?:and |or )?| and (?=(?:is|are|can|does|do|what|how|when) )", question
    )
    for number, clause in enumerate(clauses):
        ((asked, _),) = parse_texts([f"{clause}?"])
        if len(asked) > 2 and _is_auxiliary(asked[0]) and not _REQUEST.match(clause):
            if not _is_plain(asked[0]):
                return f"{clause}? {'No' if negation else 'Yes'}"
            return ", ".join([*clauses[:number], _in_order(asked[:-1], negation)])
    is_open = re.search(r"(?i)\b(?:wh\w+|how)\b", question)
    if is_open or _REQUEST.search(question) or _is_an_order(question):
        return ""
    if re.search(r"(?i)\bany\b", question):
        return f"{question}? {'No' if negation else 'Yes'}"
    return f"it is not true that {question}" if negation else question


def as_statements(reply: Mapped, question: str) -> tuple[Mapped, Mapped]:
    """What a bare reply states, and any words that follow a "Yes" or a "No". Each may be empty."""
    question, polar = _last_question(question), _polar(reply.text)
    if polar:
        stated = _affirmed(question, "" if polar["yes"] else "not")
        if not stated and polar.re is _BY_A_VERB:
            return join(f"{question}? ", reply), join()
        stated = _FIRST_PERSON.sub(lambda word: _TO_THE_READER[word[0]], stated)
        has_more = polar["rest"] and not _ECHO.match(polar["rest"])
        place = reply.span(*polar.span("word"))
        return (
            Mapped.standing_for(stated and f"{stated}.", place).capitalised(),
            reply[polar.start("rest") :].capitalised() if has_more else join(),
        )
    if not question or len(reply.text.split()) > _LONGEST_BARE_REPLY:
        return reply, join()
    (asked, _), (said, _) = parse_texts([f"{question}?", reply.text])
    if sum(word.tag.startswith("W") for word in asked) != 1 or re.search(
        r"(?:,| and) \w", question
    ):
        return join(f"{question}? ", reply), join()
    has_preposition = said[0].pos in ("ADP", "SCONJ")
    return _filled(asked[:-1] or asked, reply.strip(". "), has_preposition).capitalised(), join()


def _is_auxiliary(word: Token) -> bool:
    return word.pos == "AUX" or word.lemma in ("do", "have", "be")


def _spell(words: list[Token]) -> str:
    gaps = (
        " " * (b.offset > a.offset + len(a.word) or b.index < a.index) for a, b in pairwise(words)
    )
    return "".join(gap + word.word for gap, word in zip(["", *gaps], words, strict=False))


def _in_order(words: list[Token], negation: str = "") -> str:
    """Put the auxiliary that opens a question back behind its subject."""
    auxiliary, rest = words[0], words[1:]
    subject = (
        auxiliary.child(*_SUBJECTS) or auxiliary.head.child(*_SUBJECTS) or auxiliary.child("attr")
    )
    end = subject.end if subject and subject.index > auxiliary.index else auxiliary.index + 2
    # The parser may take the complement for a part of the subject: "the shop open on Mondays".
    is_whole_question = auxiliary.index == 0
    if subject and is_whole_question and end > words[-1].index > subject.index:
        end = subject.index + 1
    before, after = [w for w in rest if w.index < end], [w for w in rest if w.index >= end]
    return " ".join(filter(None, [_spell(before), auxiliary.word.lower(), negation, _spell(after)]))


def _filled(words: list[Token], reply: Mapped, has_preposition: bool) -> Mapped:
    """Put the reply where the question's "who" or "how many" leaves a gap."""
    asking = next((word for word in words if word.tag.startswith("W")), None)
    verb = next(
        (w for w in words if w.pos in ("AUX", "VERB") and asking and w.index > asking.index), None
    )
    if asking is None or verb is None:
        return join(_spell(words), "? ", reply)
    counted = [w for w in words[asking.index + 2 : verb.index] if asking.lemma == "how"]
    if counted and counted[-1].word.lower() not in reply.text.lower():
        reply = join(reply, " ", _spell(counted))
    rest = words[verb.index :]
    is_inverted = verb.pos == "AUX" and any(
        w.dep in (*_SUBJECTS, "attr") and w.head in (verb, verb.head) for w in rest
    )
    if not is_inverted:
        return join(reply, " ", _spell(rest), ".")
    preposition = _spell(words[: asking.index]).lower() or _PREPOSITION.get(asking.lemma, "")
    link = "" if has_preposition or not preposition else f"{preposition} "
    return join(_in_order(rest), " ", link, reply, ".")
