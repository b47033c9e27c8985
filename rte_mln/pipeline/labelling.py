"""Label sentences that a user types, or keeps in a file."""

from collections.abc import Iterator
from itertools import islice

from rte_common.io.files import read_lines
from rte_common.io.tables import Record, json_records
from rte_mln.errors import BadInputError, InputError, Source
from rte_mln.features.lexicons.lexicon import load_lexicon
from rte_mln.pairs import check_text
from rte_mln.text.annotation import annotate
from rte_mln.text.parser import parse_sentences
from rte_mln.text.passage import Passage
from rte_mln.text.roles.labeller import load_labeller

_BATCH = 256


def label_text(sentence: object) -> Passage:
    text = check_text(sentence, "sentence")
    return annotate([text], load_lexicon(), remember=False)[text]


def label_file(path: Source, encoding: str) -> Iterator[tuple[object, Passage]]:
    """Each line's id and passage. Given `words`, their tokenisation is kept."""
    records = json_records(read_lines(path, encoding), path)
    while batch := list(islice(records, _BATCH)):
        sentences = list(map(_sentence, batch))
        texts = [text for text in sentences if isinstance(text, str)]
        of_text = annotate(texts, load_lexicon(), remember=False)
        parses = iter(parse_sentences(words for words in sentences if isinstance(words, list)))
        for record, sentence in zip(batch, sentences, strict=True):
            if isinstance(sentence, str):
                passage = of_text[sentence]
            else:
                parse = next(parses)
                passage = Passage(
                    " ".join(sentence), parse.tokens, load_labeller().label(parse, load_lexicon())
                )
            yield record.fields.get("id", record.line), passage


def _sentence(record: Record) -> str | list[str]:
    words = record.fields.get("words")
    try:
        if words is None and "text" in record.fields:
            return check_text(record.fields["text"], "text")
        if not isinstance(words, list):
            raise BadInputError('each line needs "text", or "words" with a list of strings.')
        check_text(" ".join(check_text(word, "word") for word in words), "sentence")
    except InputError as error:
        raise record.error(str(error)) from error
    return words
