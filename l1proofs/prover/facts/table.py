"""The rules for choosing facts, in the order in which they run."""

from l1proofs.prover.facts import (
    chance,
    convex,
    design,
    entries,
    estimators,
    exponentials,
    norms,
    selections,
    spellings,
    vectors,
)

RULES = sorted(
    (
        *chance.RULES,
        *convex.RULES,
        *design.RULES,
        *estimators.RULES,
        *entries.RULES,
        *exponentials.RULES,
        *norms.RULES,
        *selections.RULES,
        *spellings.RULES,
        *vectors.RULES,
    ),
    key=lambda rule: (rule.stage, rule.axiom),
)
