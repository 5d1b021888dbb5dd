"""Claims, which can check themselves."""

from __future__ import annotations

from l1proofs.audit.declarations import Declaration
from l1proofs.audit.results import Result


class Claim(Declaration):
    """A statement to prove, test and attack. docs/claims.md describes each argument."""

    def check(self, trials: int | None = None, seed: int = 0) -> Result:
        """Check this claim, and those that it cites."""
        from l1proofs.audit.run import check  # stating a claim need not load the searches

        return check([self], trials=trials, seed=seed, jobs=1)[0]


class Step(Claim):
    """A step towards other claims. It is checked like one, and has a row only if it fails."""

    is_step = True
