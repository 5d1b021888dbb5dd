"""Each rule of a refutation accepts a right use, and refuses the forgery that a weaker rule would accept."""

import pytest
from handwritten import EVIDENT, add, clash, complaint, d, known, poly, proof, record, sign, steps, u, x, y

from l1proofs.trusted.terms.term import FALSE, And, Eq, Ne, Or


def use(goal, given, refutation, atoms=(x, y)):
    return record(goal, given, proof(refutation, atoms))


def by_product(goal, given, first, second, denial):
    return use(goal, given, steps(known(first), known(second), ["product", 0, 1], known(denial), add(2, 3)))


def by_cases(*cases):
    return {"cases": [[sign(text), branch] for text, branch in cases]}


def by_split(text, then, otherwise):
    return {"split": poly(text), "then": then, "else": otherwise}


POSITIVE = clash("a > 0", "-1 a >= 0")
SQUARE = steps(["square", poly("a")], known("-1 a^2 > 0"), add(0, 1))
ABOVE_ONE = steps(known("a + -1 >= 0"), known("-1 a >= 0"), ["one"], add(0, 1, 2))
TWO_SIGNS = (
    steps(known("a > 0"), ["product", 0, 0], known("-1 a^2 >= 0"), add(1, 2)),
    steps(known("-1 a > 0"), ["product", 0, 0], known("-1 a^2 >= 0"), add(1, 2)),
)
NONNEGATIVE_SQUARE = steps(known("a >= 0"), ["product", 0, 0], known("-1 a^2 > 0"), add(1, 2))
NEGATIVE_SQUARE = steps(known("-1 a > 0"), ["product", 0, 0], known("-1 a^2 > 0"), add(1, 2))
MINUS_ONE_TIMES = ["multiple", poly("-1"), 2]

RIGHT = {
    "an evident goal": use(Eq(x + y, y + x), [], EVIDENT),
    "a hypothesis": use(x > 0, [x > 0], POSITIVE),
    "an atom's sign": use(d >= 0, [], clash("a >= 0", "-1 a > 0"), [d]),
    "one": use(x > 0, [x >= 1], ABOVE_ONE),
    "one is strict": use(
        FALSE, [x >= 1, x <= 0], steps(known("a + -1 >= 0"), known("-1 a >= 0"), ["one"], add(0, 1, 2))
    ),
    "a square": use(x**2 >= 0, [], SQUARE),
    "weights": use(
        x + 2 * y > 0,
        [x > 0, y > 0],
        steps(
            known("a > 0"),
            known("b > 0"),
            known("-1/2 a + -1 b >= 0"),
            ["sum", [["1/2", 0], ["1", 1], ["1", 2]]],
        ),
    ),
    "a false weak inequality": use(FALSE, [x >= 1, x <= 0], clash("a + -1 >= 0", "-1 a >= 0")),
    "a false equation": use(
        FALSE,
        [Eq(x, 0), Eq(x, 1)],
        steps(known("a = 0"), known("a + -1 = 0"), ["multiple", poly("-1"), 1], add(0, 2)),
    ),
    "a strict product": by_product(x * y > 0, [x > 0, y > 0], "a > 0", "b > 0", "-1 a b >= 0"),
    "a weak product": by_product(x * y >= 0, [x > 0, y >= 0], "a > 0", "b >= 0", "-1 a b > 0"),
    "a product with an equation": use(
        x * y <= 0,
        [Eq(x, 0), y >= 0],
        steps(
            known("a = 0"), known("b >= 0"), ["product", 0, 1], MINUS_ONE_TIMES, known("a b > 0"), add(3, 4)
        ),
    ),
    "a multiple": use(
        x * y <= 0,
        [Eq(x, 0)],
        steps(known("a = 0"), ["multiple", poly("-1 b"), 0], known("a b > 0"), add(1, 2)),
    ),
    "a reciprocal": use(
        d**-1 > 0,
        [d > 0],
        {
            "cases": [
                [
                    ["all", [sign("-1 a >= 0"), sign("a >= 0")]],
                    POSITIVE,
                ],
                [
                    ["all", [["some", [sign("a > 0"), sign("-1 a > 0")]], sign("-1 a^-1 >= 0")]],
                    steps(known("a > 0"), ["reciprocal", 0], known("-1 a^-1 >= 0"), add(1, 2)),
                ],
            ]
        },
        [d],
    ),
    "a squeeze": use(
        x * y <= 0,
        [x >= 0, x <= 0],
        steps(
            known("a >= 0"),
            known("-1 a >= 0"),
            ["squeeze", 0, 1],
            ["multiple", poly("-1 b"), 2],
            known("a b > 0"),
            add(3, 4),
        ),
    ),
    "cases": use(x**2 > 0, [Ne(x, 0)], by_cases(("-1 a > 0", TWO_SIGNS[1]), ("a > 0", TWO_SIGNS[0]))),
    "a split": use(x**2 >= 0, [], by_split("a", NONNEGATIVE_SQUARE, NEGATIVE_SQUARE)),
    "repeated atoms in a monomial": use(
        x**2 >= 0, [], steps(["square", poly("a")], known("-1 a a > 0"), add(0, 1))
    ),
    "a vector in the table": use(x > 0, [x > 0], clash("b > 0", "-1 b >= 0"), [u, x]),
}
AT_ZERO = [Eq(x, 0)]
FORGED = {
    "a square is positive": use(x**2 > 0, [], steps(["square", poly("a")], known("-1 a^2 >= 0"), add(0, 1))),
    "a square is zero": use(
        x**2 <= 0, [], steps(["square", poly("a")], ["multiple", poly("-1"), 0], known("a^2 > 0"), add(1, 2))
    ),
    "a polynomial is its square": use(x >= 0, [], steps(["square", poly("a")], known("-1 a > 0"), add(0, 1))),
    "a zero weight": use(FALSE, [], steps(["one"], ["sum", [["0", 0]]])),
    "a negative weight": use(FALSE, [], steps(["one"], ["sum", [["-1", 0]]])),
    "one bad weight of two": use(FALSE, [], steps(["one"], ["sum", [["1", 0], ["-2", 0]]])),
    "an empty sum": use(FALSE, [], steps(["sum", []])),
    "a weak sum is strict": use(x > 0, [x >= 0], clash("a >= 0", "-1 a >= 0")),
    "a weak sum is an equation": use(FALSE, [x >= 0, x <= 1], clash("a >= 0", "-1 a + 1 >= 0")),
    "a sum of equations is strict": use(
        FALSE, AT_ZERO, steps(known("a = 0"), ["multiple", poly("-1"), 0], add(0, 1))
    ),
    "a multiplier divides": use(FALSE, AT_ZERO, steps(known("a = 0"), ["multiple", poly("a^-1"), 0])),
    "a square divides": use(
        FALSE,
        AT_ZERO,
        steps(known("a = 0"), ["product", 0, 0], ["square", poly("a^-1")], ["product", 1, 2]),
    ),
    "a split divides": use(
        FALSE,
        AT_ZERO,
        by_split(
            "a^-1",
            steps(known("a = 0"), known("a^-1 >= 0"), ["product", 0, 1]),
            steps(known("a = 0"), known("-1 a^-1 > 0"), ["product", 0, 1]),
        ),
    ),
    "the reciprocal of a weak inequality": use(
        FALSE,
        [x >= 0, *AT_ZERO],
        steps(known("a >= 0"), ["reciprocal", 0], known("a = 0"), ["product", 1, 2]),
    ),
    "the reciprocal of an equation": use(
        FALSE, AT_ZERO, steps(known("a = 0"), ["reciprocal", 0], ["product", 0, 1])
    ),
    "the reciprocal of a sum": use(FALSE, [x > 1], steps(known("a + -1 > 0"), ["reciprocal", 0])),
    "a weak product is strict": by_product(x * y > 0, [x > 0, y >= 0], "a > 0", "b >= 0", "-1 a b >= 0"),
    "a product with zero is strict": by_product(
        x * y > 0, [x > 0, Eq(y, 0)], "a > 0", "b = 0", "-1 a b >= 0"
    ),
    "a product is an equation": use(FALSE, [], steps(["one"], ["square", poly("1")], ["product", 0, 1])),
    "a multiple of an inequality": use(FALSE, [], steps(["one"], ["multiple", poly("-1"), 0])),
    "a multiple of a weak inequality": use(
        FALSE, [], steps(["square", poly("1")], ["multiple", poly("1"), 0])
    ),
    "a multiple is strict": use(FALSE, AT_ZERO, steps(known("a = 0"), ["multiple", [], 0])),
    "a squeeze of bounds that are not opposite": use(FALSE, [], steps(["one"], ["squeeze", 0, 0])),
    "a squeeze is strict": use(
        FALSE, [x >= 0, x <= 0], steps(known("a >= 0"), known("-1 a >= 0"), ["squeeze", 0, 1], add(1, 2))
    ),
    "an invented hypothesis": use(FALSE, [], steps(known("-1 > 0"))),
    "a hypothesis made strict": use(x > 0, [x >= 0], POSITIVE),
    "one side of a disjunction": use(x > 0, [Or(x > 0, y > 0)], POSITIVE),
    "a disjunction as a literal": use(
        FALSE, [Ne(x, 0)], steps(["known", ["some", [sign("a > 0"), sign("-1 a > 0")]]])
    ),
    "no steps": use(FALSE, [], steps()),
    "steps that end in a truth": use(FALSE, [], steps(["one"])),
    "steps that end in 0 >= 0": use(FALSE, [], steps(["square", []])),
    "steps that end in an open literal": use(FALSE, [x < 0], steps(known("-1 a > 0"))),
    "a step that cites itself": use(FALSE, [], steps(add(0))),
    "an unknown step": use(FALSE, [], steps(["trust"])),
    "no cases": use(FALSE, [], EVIDENT),
    "a case left out": use(x > 0, [Ne(x, 0)], by_cases(("a > 0", POSITIVE))),
    "a case left open": use(x > 0, [Ne(x, 0)], by_cases(("a > 0", POSITIVE), ("-1 a > 0", POSITIVE))),
    "a conjunction for a disjunction": use(
        And(x > 0, y > 0), [x > 0], by_cases(("-1 a >= 0", POSITIVE), ("-1 b >= 0", POSITIVE))
    ),
    "a split that misses zero": use(x**2 > 0, [], by_split("a", *TWO_SIGNS)),
    "a split with one side twice": use(x >= 0, [], by_split("a", *[clash("a >= 0", "-1 a > 0")] * 2)),
    "a split with the same sign twice": use(
        x >= 0, [], by_split("a", clash("a >= 0", "-1 a > 0"), clash("a > 0", "-1 a > 0"))
    ),
}
MALFORMED = {
    "a step counted from the end": (steps(known("a > 0"), known("-1 a >= 0"), add(0, -1)), "a step is cited"),
    "a step cited as true": (steps(known("a > 0"), known("-1 a >= 0"), add(0, True)), "a step is cited"),
    "a step cited too early": (steps(known("a > 0"), add(1)), "a step is cited"),
    "an atom past the table": (steps(["square", poly("c")]), "an atom is cited"),
    "a vector as an atom": (steps(["square", poly("b")]), "bad atom"),
    "an exponent of zero": (steps(["square", poly("a^0")]), "bad atom or exponent"),
    "an exponent that is a float": (steps(["square", [["1", [[0, 0.5]]]]]), "bad atom or exponent"),
    "a weight that is a float": (steps(["one"], ["sum", [[0.5, 0]]]), "not a rational"),
    "a weight in decimals": (steps(["one"], ["sum", [["1e3", 0]]]), "not a rational"),
    "the reciprocal of a sum": (
        steps(known("a > 0"), ["one"], add(0, 1), ["reciprocal", 2]),
        "positive term",
    ),
    "no steps": (steps(), "do not end in a contradiction"),
    "an open literal": (steps(known("a > 0")), "do not end in a contradiction"),
    "an unknown step": (steps(["trust"]), "unknown kind"),
}


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_use_is_accepted(name):
    assert complaint(RIGHT[name]) is None


@pytest.mark.parametrize("name", FORGED)
def test_a_forgery_is_refused(name):
    assert complaint(FORGED[name])


@pytest.mark.parametrize("name", MALFORMED)
def test_a_malformed_refutation_is_refused_with_its_reason(name):
    refutation, reason = MALFORMED[name]
    assert reason in complaint(use(x > 0, [x > 0], refutation, [x, u]))
