"""A small certificate that asks for much work is refused, with the name of the limit that it is past."""

from functools import reduce

import pytest
from handwritten import EVIDENT, complaint, poly, proof, record, steps, x, y

from l1proofs.trusted import certificates, limits
from l1proofs.trusted.errors import InvalidCertificate
from l1proofs.trusted.terms.term import TRUE

X, Y, N = ["symbol", "x"], ["symbol", "y"], ["real", "n", {"integer": True, "positive": True}]
U, DESIGN = ["VectorSymbol", "u", N], ["Design", "X", N, N, "free"]
LARGE, MODULUS = "9" * 3999, 2**61 - 1


def real(index):
    return ["real", f"x{index}", {}]


def nested(wrap, times, start=X):
    return reduce(wrap, range(times), start)


def doubling(tag, times, start=X):
    """A table in which each term holds the one before it twice."""
    return [start, *([tag, index, index] for index in range(times))]


def stating(goal=("true",), terms=(), symbols=(), **parts):
    written = record(TRUE, [x <= y], proof()) | {"goal": list(goal), "terms": list(terms)}
    written["symbols"] |= dict(symbols)
    written["proofs"][0] |= parts
    return [written]


def atom(tree, terms=(), **more):
    return stating(terms=terms, atoms=[tree], **more)


def deriving(*each):
    return stating(refutation=steps(*each))


def names(times, body):
    return {f"r{i}": ["Named", f"r{i}", body(["symbol", f"r{i - 1}"] if i else X)] for i in range(times)}


def masks(times):
    return nested(lambda v, i: ["Masked", v, ["Complement", ["SetSymbol", f"S{i}", N]]], times, U)


def splits(times):
    return nested(lambda tree, _: {"split": poly("a"), "then": tree, "else": EVIDENT}, times, EVIDENT)


def with_lemma(goal, cites):
    lemma = stating(goal)[0] | {"assumed": "faith", "proofs": []}
    return [lemma, stating(cites=cites)[0] | {"lemmas": [0]}]


WIDE = ["add", *map(real, range(30))]
QUICK = {
    "an exponent": ("exponent", lambda: atom(["pow", ["add", X, "1"], "1000000"])),
    "an exponent of a constant": ("exponent", lambda: atom(["pow", "10", LARGE])),
    "the degree of a root": ("exponent", lambda: atom(["pow", X, f"1/{LARGE}"])),
    "a tower of constants": ("digits", lambda: atom(nested(lambda t, _: ["pow", t, "200"], 9, "10"))),
    "a large negative power": ("digits", lambda: atom(["pow", LARGE, "-200"])),
    "a tower of powers": ("degree", lambda: atom(nested(lambda t, _: ["pow", t, "200"], 9))),
    "an exponent in a step": ("degree", lambda: deriving(["square", poly(f"a^{LARGE}")])),
    "a long number": ("digits", lambda: atom("9" * 10**6)),
    "a long monomial": ("atoms in a monomial", lambda: deriving(["square", poly("a " * 150 + "b + 1")])),
    "a long product": ("number of terms", lambda: atom(["mul", 0, 0], [["add", *map(real, range(700))]])),
    "a long root": ("exponent", lambda: atom(["pow", X, "-201/2"])),
    "squaring an atom": (
        "degree",
        lambda: deriving(["square", poly("a")], *(["product", i, i] for i in range(99))),
    ),
    "squaring a number": (
        "digits",
        lambda: deriving(["square", poly("3")], *(["product", i, i] for i in range(99))),
    ),
    "a deep term": ("depth", lambda: atom(nested(lambda t, _: ["exp", t], 200))),
    "a deeper term": ("depth", lambda: atom(nested(lambda t, _: ["exp", t], 400))),
    "a deep table": ("depth", lambda: atom(X, [X, *(["exp", i] for i in range(999))])),
    "a deep refutation": ("depth", lambda: stating(refutation=splits(700))),
    "doubling a term": ("size", lambda: atom(X, doubling("add", 99))),
    "doubling a statement": ("size", lambda: atom(X, doubling("and", 99, ["<", X, Y]))),
    "a long name": ("size", lambda: atom(["real", "x" * 10**6, {}])),
    "a symbol that defines itself": ("depth", lambda: atom(["symbol", "r"], symbols={"r": ["symbol", "r"]})),
    "a cycle of names": (
        "depth",
        lambda: atom(["symbol", "r"], symbols={"r": ["Named", "r", ["symbol", "r"]]}),
    ),
    "repeated derivatives": (
        "depth",
        lambda: stating(
            axioms=[["mean_value", [["MeanPoint", "xi", nested(lambda t, _: ["pow", X, t], 40), X, Y]]]]
        ),
    ),
    "the derivative of a product": (
        "size",
        lambda: stating(axioms=[["mean_value", [["MeanPoint", "xi", ["mul", *[X] * 400], X, Y]]]]),
    ),
    "doubling by substitution": (
        "size",
        lambda: with_lemma(["<", ["add", *[X] * 300], "0"], [[0, [[X, ["add", *[Y] * 300]]]]]),
    ),
}
LABORIOUS = {
    "a power of a sum": lambda: atom(["pow", WIDE, "4"]),
    "a power with long coefficients": lambda: atom(["pow", ["add", X, Y, "1/" + "7" * 19], "200"]),
    "a product of many atoms": lambda: atom(["mul", ["pow", WIDE, "2"], *map(real, range(1900))]),
    "a wide maximum": lambda: atom(["max", *map(real, range(5000))]),
    "a long word of complements": lambda: atom(masks(60)),
    "inner products of long words": lambda: atom(
        ["Norm2", nested(lambda v, _: ["Image", DESIGN, v], 120, masks(9))]
    ),
    "many large events": lambda: stating(
        terms=doubling("and", 12, ["<", X, Y]),
        atoms=[["Probability", ["or", 12, ["<", X, str(i)]]] for i in range(999)],
    ),
    "nested junctions": lambda: stating(
        terms=[
            ["add", *(["log", real(i)] for i in range(2000))],
            nested(lambda s, i: [("and", "or")[i % 2], s, ["<", ["symbol", "r"], str(i)]], 100, ["true"]),
        ],
        symbols={"r": ["Named", "r", 0]},
        atoms=[["Probability", 1]],
    ),
    "many records": lambda: stating() * 4000,
    "many lemmas": lambda: [*stating(), stating()[0] | {"lemmas": [0] * 10**5}],
    "many citations": lambda: with_lemma(["<", ["add", *map(real, range(999))], "0"], [[0, [[X, Y]]]] * 9999),
    "many instances": lambda: stating(axioms=[["exp_taylor", [X, "99"]]] * 9999),
    "many steps": lambda: deriving(*[["one"]] * 200_000),
    "many long numbers": lambda: deriving(["one"], *[["sum", [[f"{LARGE}/{LARGE[1:]}7", 0]]]] * 200),
    "many terms": lambda: atom(X, [["exp", str(i)] for i in range(50_000)]),
    "many mentions of a large name": lambda: stating(
        ["and", *[["<", ["symbol", "r"], "0"]] * 9000],
        symbols={"r": ["Named", "r", ["mul", "2", ["add", *(["log", real(i)] for i in range(3000))]]]},
    ),
    "many large terms to print": lambda: stating(
        ["and", *(["<", ["Named", f"r{i}", ["add", 13, str(i)]], "0"] for i in range(9000))],
        doubling("add", 13),
    ),
    "numbers with one hash": lambda: stating(atoms=[["exp", str(1 + i * MODULUS)] for i in range(9999)]),
}


@pytest.mark.parametrize("name", QUICK)
def test_a_certificate_past_a_limit_on_size_is_refused(name):
    limit, records = QUICK[name]
    reason = complaint(*records())
    assert limit in reason and "limit" in reason


@pytest.mark.parametrize("name", LABORIOUS)
def test_a_certificate_past_the_limit_on_work_is_refused(name):
    with limits.metered(limits.MAX_WORK // 20):
        assert "the work, in steps of arithmetic, is past the limit" in complaint(*LABORIOUS[name]())


def test_verifying_counts_the_work_of_all_records_together(monkeypatch):
    monkeypatch.setattr(limits.metered.__wrapped__, "__defaults__", (20_000, lambda: None))
    one = atom(["pow", ["add", X, Y, "1"], "15"])
    assert complaint(*one) is None
    assert "limit of 20,000" in complaint(*one * 99)


def test_names_that_double_stay_small():
    assert (
        complaint(
            *stating(
                ["<=", ["symbol", "r59"], ["symbol", "r59"]], symbols=names(60, lambda r: ["add", r, r, "1"])
            )
        )
        is None
    )


@pytest.mark.parametrize(
    "text, limit", [(" " * (limits.MAX_BYTES + 1), "bytes"), ("[" * 10**6, "depth")], ids=["long", "deep"]
)
def test_text_past_a_limit_is_not_read(text, limit):
    with pytest.raises(InvalidCertificate, match=limit):
        certificates.parse(text)


def test_a_certificate_at_a_limit_is_read():
    assert complaint(*atom(["pow", X, "200"])) is complaint(*atom("9" * limits.MAX_DIGITS)) is None
    assert complaint(*atom(nested(lambda t, _: ["exp", t], limits.MAX_DEPTH - 2))) is None
    assert "do not end" in complaint(*deriving(["square", poly("a " * 149 + "b")]))
