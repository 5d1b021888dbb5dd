"""Asks l1proofs for verdicts, and holds each against the evaluation of its tree."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any

import sympy as sp

import l1proofs as lp
from generated.evaluation import (
    WORDS,
    Between,
    Point,
    Unsettled,
    lasso_solutions,
    model_point,
    numbers_of,
    standing,
)
from generated.minimisers import MAX_COLUMNS, minimisers
from generated.second_opinion import disagrees
from generated.spelling import Speller
from generated.trees import Case

VERDICTS = ("proved", "vacuous", "refuted")
POINTS, MOST_POINTS = 16, 60
"""A proof is evaluated until so many points have met its hypotheses, or so many have been tried."""
TRIALS, EFFORT = 4, 0.002

AGREES, WRONG, FAILED = "agrees", "wrong", "an internal error"
UNMET = "proved, but no point met the hypotheses"
CLOSE = "refuted at an irrational tie, which 40 digits cannot settle"
LARGE = "refuted where the estimator has too many faces to try, or irrational data"
CANCELLED = "sympy cancelled an undefined term as it was typed"
MISJUDGED = "sympy changed a statement in the user's own integers as it was typed"


@dataclass(frozen=True)
class Answer:
    status: str
    certificate: Any = None
    values: dict[Any, Any] | None = None
    error: str = ""


@cache
def _model_points() -> list[Point]:
    rng = random.Random(0)
    return [model_point(rng) for _ in range(200)]


_numbers_of = cache(numbers_of)


def points(case: Case) -> Iterator[Point]:
    rng, own = random.Random(str(case.goal)), [x.args for x in case.leaves if x.args[1] != "model"]
    while True:
        point = rng.choice(_model_points()) | {name: rng.choice(_numbers_of(kind)) for name, kind in own}
        if case.estimator is None:
            yield point
        elif point["p"] <= MAX_COLUMNS and point["n"] <= 3:
            yield point | {"fit": rng.choice(minimisers(case.estimator, point))}


def _is_rational(data: Any) -> bool:
    return all(map(_is_rational, data)) if isinstance(data, list) else not isinstance(data, Between)


class Judge:
    def __init__(self, seconds: float = 20.0, use_z3: bool = False) -> None:
        self.spell, self.seconds, self.use_z3 = Speller(), seconds, use_z3

    def answers(self, cases: Sequence[Case]) -> list[Answer]:
        """The claims are checked together, so that each lemma is proved once."""
        answers, claims = {}, {}
        for position, case in enumerate(cases):
            try:
                goal, given = self.spell.statements(case)
                using = [self.spell.source(entry) for entry in case.using or ()]
                if case.using is not None:
                    # Without trials, nothing but the kernel stands between a false claim and `proved`.
                    trials = TRIALS * (position % 2)
                    claims[position] = lp.Claim(
                        f"c{position}", goal, given, using, trials=trials, effort=EFFORT
                    )
                    continue
            except (
                TypeError,
                ValueError,
            ):  # sympy made it imaginary or infinite, or the citation does not fit
                answers[position] = Answer("refused")
                continue
            answers[position] = self._proved(goal, given)
        for position, result in zip(claims, lp.check(list(claims.values()), jobs=1), strict=True):
            values = result.counterexample.values if result.counterexample else None
            certificate = result.certificate if result.certified and values is None else None
            answers[position] = Answer(result.verdict, certificate, values, result.error or "")
        return [answers[position] for position in range(len(cases))]

    def _proved(self, goal: Any, given: list[Any]) -> Answer:
        try:
            verdict = lp.prove(goal, given, use_z3=False, seconds=self.seconds)
        except lp.StatementError:
            return Answer("refused")
        except Exception as error:
            return Answer("unknown", error=repr(error))
        certificate = None if verdict.status == "refuted" else verdict.certificate
        return Answer(verdict.status, certificate, verdict.counterexample)

    def finding(self, case: Case, answer: Answer) -> tuple[str, str]:
        """What became of a verdict, and the evidence if it is not as it should be."""
        if answer.error:
            return WRONG if "proved and refuted" in answer.error else FAILED, answer.error
        if answer.status not in VERDICTS:
            return "", ""
        if answer.status == "refuted":
            return self._refutation(case, answer.values or {})
        if answer.certificate is not None and not self._is_certified(case, answer):
            return WRONG, "the certificate fails"
        allowed, met = {"excluded", "unsettled"} | ({"true"} if answer.status == "proved" else set()), 0
        for point in islice(points(case), MOST_POINTS):
            if (found := standing(case, point)) not in allowed:
                return self._blame(case, point, found, allowed)
            if (met := met + (found == "true")) == POINTS:
                break
        is_real = case.using is None and all(x.args[0] in "xyz" for x in case.leaves)
        if self.use_z3 and is_real and disagrees(self.spell.as_built(case), answer.status):
            return WRONG, "z3 disagrees"
        return AGREES if met or answer.status == "vacuous" else UNMET, ""

    def _is_certified(self, case: Case, answer: Answer) -> bool:
        """Whether the certificate passes `verify`, and is about this claim."""
        try:
            theorem = lp.verify(answer.certificate.to_json())
        except lp.InvalidCertificate:
            return False
        goal, given = self.spell.statements(case)
        typed = [sp.false if answer.status == "vacuous" else goal, *given]
        stated = [theorem.goal, *theorem.given]
        return len(typed) == len(stated) and all(
            a == b or a.has(sp.Float) for a, b in zip(typed, stated, strict=True)
        )

    def _refutation(self, case: Case, values: dict[Any, Any]) -> tuple[str, str]:
        given = self.spell.point(case, values)
        n, p = int(given.get("n", 1)), int(given.get("p", 1))
        # What sympy cancelled has no value, and any will do.
        point = next(points(case)) | dict.fromkeys(("u", "v", "beta0"), [0] * p)
        point |= {"eps": [0] * n, "X": [[0] * p] * n} | given | {"n": n, "p": p}
        point["S"] = [int(j in given.get("S", ())) for j in range(p)]
        point["S0"] = [int(entry != 0) for entry in point["beta0"]]
        kinds = {"n": "positive integer", "p": "positive integer", "lam": "positive"}
        kinds |= dict(x.args for x in case.leaves if x.args[1] != "model")
        try:
            if not all(WORDS[word](point[name]) for name, kind in kinds.items() for word in kind.split()):
                return WRONG, f"an assumption fails at {given}"
        except Unsettled:
            return CLOSE, ""
        has_fit = any(x.args[0] == "beta_hat" for x in case.leaves)
        fits = [point | {"beta_hat": fit} for fit in lasso_solutions(point)] if has_fit else [point]
        if case.estimator is not None:
            if p > MAX_COLUMNS or n > 8 or not _is_rational(list(given.values())):
                return LARGE, ""
            reported = [given["fit"]] if "fit" in given else []
            fits = [point | {"fit": fit} for fit in minimisers(case.estimator, point, reported)]
        found = [standing(case, each) for each in fits]
        if "false" in found or "unsettled" in found:
            return AGREES if "false" in found else CLOSE, ""
        return self._blame(case, fits[0], found[0], {"false", "unsettled"})

    def _blame(self, case: Case, point: Point, found: str, allowed: set[str]) -> tuple[str, str]:
        """A verdict is about what sympy built. That excuses it in two cases only, which the manual names."""
        evidence = f"{found} at { {x.args[0]: point.get(x.args[0]) for x in case.leaves} }"
        try:
            is_right_as_built = standing(self.spell.as_built(case), point) in allowed
        except KeyError:
            return WRONG, evidence
        if is_right_as_built and found == "undefined":
            return CANCELLED, evidence
        has_integers = any("integer" in x.args[1] for x in case.leaves)
        return MISJUDGED if is_right_as_built and has_integers else WRONG, evidence
