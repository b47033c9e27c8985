"""The errors that users are meant to read."""

import gzip
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from os import PathLike
from typing import TypeAlias

Source: TypeAlias = str | PathLike[str]


class InputError(Exception):
    """A fault that the user can mend. The message says where it is and what to do.

    Its subclasses tell bad input from a missing resource and from a failed run.

    Attributes:
        problem: The message without its place.
        source: The file at fault, or None.
        line: The line in that file, from 1, or None.
        column: The column in that line, from 1, or None.

    Example:
        >>> error = InputError("the text is empty.", "pairs.csv", 3)
        >>> str(error), error.line
        ('pairs.csv:3: the text is empty.', 3)
    """

    def __init__(
        self,
        problem: str,
        source: Source | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        place = ":".join(str(part) for part in (source, line, column) if part is not None)
        super().__init__(f"{place}: {problem}" if place else problem)
        self.problem, self.source, self.line, self.column = problem, source, line, column


class BadInputError(InputError):
    """A file, a text, a rule or an argument is wrong. It has the fields of `InputError`.

    Example:
        >>> BadInputError("unknown label 'maybe'.", "pairs.csv", 7).source
        'pairs.csv'
    """


class ResourceError(InputError):
    """A parser, lexicon, model, data set or extra is missing. It has the fields of `InputError`.

    Example:
        >>> ResourceError("wordnet is missing.").problem
        'wordnet is missing.'
    """


class RunError(InputError):
    """The input was sound and the work failed, as when a worker dies or the disk is full.

    It has the fields of `InputError`.

    Example:
        >>> RunError("a worker died.").source is None
        True
    """


class WriteError(RunError, OSError):
    """An output could not be written. Callers that catch `OSError` catch this too."""


def suggestion(name: str, known: list[str]) -> str:
    """A sentence that offers the nearest known name, or nothing if none is near."""
    nearest = get_close_matches(name, known, n=1)
    return f" Did you mean {nearest[0]}?" if nearest else ""


def check_version(found: int, newest: int, what: str, source: Source) -> None:
    if found > newest:
        problem = f"this {what} has format version {found}, and we read up to {newest}."
        raise BadInputError(f"{problem} Upgrade rte-mln.", source)


@contextmanager
def reading(source: Source) -> Iterator[None]:
    """Report a file that cannot be opened, decompressed or decoded as an `InputError`."""
    try:
        yield
    except UnicodeError as error:
        raise BadInputError(
            f"cannot decode this file ({error}). Save it as UTF-8, or name its encoding "
            "with `encoding=`, such as cp1252 or utf-16.",
            source,
        ) from error
    except LookupError as error:
        if type(error) is not LookupError:
            raise
        raise BadInputError(f"{error}. Try cp1252 or utf-16.") from error
    except (EOFError, lzma.LZMAError, gzip.BadGzipFile, zlib.error) as error:
        raise BadInputError(f"the archive is cut or damaged ({error}).", source) from error
    except OSError as error:
        raise BadInputError(f"cannot read this file: {error.strerror or error}.", source) from error
