"""What knell raises. Each exception carries the library's own message."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from knell.posterior import Posterior


class KnellError(Exception):
    """The base of all that the library reports."""


class InvalidInputError(KnellError, ValueError):
    """An argument, or a file that is read, is at fault."""


class InvalidLikelihoodError(KnellError, ValueError):
    """The log-likelihood is NaN or +inf somewhere, or -inf almost everywhere."""


class WrongStateError(KnellError, RuntimeError):
    """A call out of order."""


class NotConvergedError(KnellError, RuntimeError):
    """The run ended, but its draws and evidence are not fit for use."""

    posterior: "Posterior | None" = None
    """Those draws, to find out why."""


class OutOfMemoryError(KnellError, MemoryError):
    """The library could not allocate what it needs."""


class SystemFailureError(KnellError, OSError):
    """Such as a full disk."""


class CaseWarning(UserWarning):
    """A reason for care about a case."""
