"""The ways in which a statement, a certificate or a value is refused."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


class StatementError(ValueError):
    """A statement that cannot be given a meaning. Any terms fill the {} of the message."""

    def __str__(self) -> str:
        return self.worded(str)

    def worded(self, show: Callable[[Any], str]) -> str:
        message, *terms = self.args
        return message.format(*map(show, terms)) if terms else message


class Unsupported(StatementError):
    """A statement outside the claim language, or past its limits."""


class InvalidCertificate(ValueError):
    """The certificate does not establish its verdict."""


class Undefined(ArithmeticError):
    """The term has no value at this point."""


class Inadmissible(Undefined):
    """The data break an assumption of the model."""


class Undecided(ArithmeticError):
    """The arithmetic cannot settle a sign, or cannot compute a term."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise InvalidCertificate(complaint)


@contextmanager
def refusing() -> Iterator[None]:
    """Whatever goes wrong while a certificate is read makes it invalid."""
    try:
        yield
    except InvalidCertificate:
        raise
    except StatementError as error:
        raise InvalidCertificate(f"{error}"[:500]) from error
    except RecursionError as error:
        raise InvalidCertificate("it is nested past the limit on depth") from error
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError) as error:
        raise InvalidCertificate(f"malformed certificate ({type(error).__name__}: {error})"[:500]) from error
