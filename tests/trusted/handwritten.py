"""Writes version 2 records by hand, with no search and no sympy."""

import json
import re

from l1proofs.trusted import certificates
from l1proofs.trusted.errors import InvalidCertificate
from l1proofs.trusted.kernel.encoding import Encoder
from l1proofs.trusted.kernel.judgements import Judgement
from l1proofs.trusted.kernel.theorems import write_statement
from l1proofs.trusted.terms.symbols import length_symbol, symbol
from l1proofs.trusted.theories.chance import Noise, StandardNormal
from l1proofs.trusted.theories.matrices import Design
from l1proofs.trusted.theories.scalars import Level
from l1proofs.trusted.theories.vectors import Coordinate, SetSymbol, VectorSymbol

x, y, t = (symbol(name, "real") for name in "xyt")
c, d, k = symbol("c", "positive"), symbol("d", "nonnegative"), symbol("k", "integer")
n, p = length_symbol("n"), length_symbol("p")
u, v, w = VectorSymbol("u", p), VectorSymbol("v", p), VectorSymbol("w", n)
S, T, j = SetSymbol("S", p), SetSymbol("T", p), Coordinate("j", p)
X, delta = Design("X", n, p, "free"), Level("delta")
Z, eps = StandardNormal("Z"), Noise("epsilon", n, c, "gaussian")

EVIDENT = {"cases": []}
"""The refutation where a formula has normalised to false."""


def poly(text):
    """From a text such as "2 a b^-1 + -1", where a, b, c, ... are the entries of the table of atoms."""

    def monomial(words):
        coefficient = words.pop(0) if re.match(r"-?\d", words[0]) else "1"
        return [coefficient, [[ord(word[0]) - ord("a"), int(word[2:] or 1)] for word in words]]

    return [monomial(addend.split()) for addend in text.split(" + ")]


def sign(text):
    """From a text such as "a + -1 >= 0"."""
    left, relation, _ = text.rsplit(" ", 2)
    return [relation, poly(left)]


def known(text):
    return ["known", sign(text)]


def add(*positions):
    return ["sum", [["1", position] for position in positions]]


def steps(*each):
    return {"steps": list(each)}


def clash(*texts):
    """The known literals add up to a false one."""
    return steps(*map(known, texts), add(*range(len(texts))))


def proof(refutation=EVIDENT, atoms=(x, y), axioms=(), cites=()):
    return lambda encode: {
        "atoms": list(map(encode, atoms)),
        "axioms": [[name, list(map(encode, arguments))] for name, *arguments in axioms],
        "cites": [[at, [list(map(encode, pair)) for pair in put.items()]] for at, put in cites],
        "refutation": refutation,
    }


def record(goal, given=(), *proofs, probability=None, events=(), lemmas=(), **more):
    encode = Encoder()
    return write_statement(Judgement(goal, tuple(given), probability), encode) | {
        "events": list(map(encode.shared, events)),
        "proofs": [write(encode.shared) for write in proofs],
        "terms": encode.terms,
        "lemmas": list(lemmas),
        **more,
    }


def text_of(*records):
    return json.dumps({"format": "l1proofs-certificate", "version": 2, "theorems": records})


def verified(*records):
    return certificates.verify(certificates.parse(text_of(*records)))


def complaint(*records):
    """Why the records are refused, or None if they are not."""
    try:
        verified(*records)
    except InvalidCertificate as error:
        return str(error)
    return None
