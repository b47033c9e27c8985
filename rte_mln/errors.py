"""The errors that users are meant to read, and the report of progress."""

from rte_common.errors import (
    BadInputError,
    InputError,
    ResourceError,
    RunError,
    Source,
    check_version,
    reading,
    suggestion,
)
from rte_common.io.progress import progress

__all__ = [
    "BadInputError",
    "InputError",
    "ResourceError",
    "RunError",
    "Source",
    "check_version",
    "progress",
    "reading",
    "suggestion",
]
