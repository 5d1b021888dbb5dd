"""Terms and statements as Unicode text and as LaTeX."""

from l1proofs.trusted.terms.term import Term


def as_text(term: Term) -> str:
    return repr(term)


def as_latex(term: Term) -> str:
    return repr(term)
