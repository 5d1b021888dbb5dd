"""Thesis, Definition 3.2.1: the oracle β∗, and the ℓ1 bound of Theorem 3.2.1 as it is printed, about β∗."""

import l1proofs as lp
from l1proofs import Claim, Step, fact, norm1, norm2
from l1proofs.derivations._misspecified import compatible, m, on_event
from l1proofs.derivations.thesis.section_3_misspecified import l1_bound

support = m.subset("S_star", support_of=m.oracle)
distance = norm1(m.beta_hat - m.oracle)
misfit = norm2(m.X @ m.oracle - m.f) ** 2 / m.n
criterion = misfit + 4 * m.lam**2 * lp.size(support) / m.compatibility(support) ** 2
is_oracle = fact("oracle_minimality", support, m.S)

own_bound = Step(
    "thesis.def-3.2.1-own",
    distance <= 2 * criterion / m.lam,
    given=on_event,
    using=[
        is_oracle,
        fact("first_order", m.beta_hat, m.oracle),
        fact("triangle", norm2(m.X @ m.beta_hat - m.f), norm2(m.f - m.X @ m.oracle)),
        fact("compatibility", m.compatibility(support), m.beta_hat - m.oracle),
        "holder",
        "triangle",
    ],
    title="The ℓ1 distance to the oracle",
    note="The argument of thesis.thm-3.2.1-l1, at β = β∗.",
)
Claim(
    "thesis.def-3.2.1",
    distance <= l1_bound.rhs,
    given=[*on_event, compatible],
    using=[own_bound, is_oracle],
    expect="proved",
    title="The distance to the oracle",
    source="Thesis, Definition 3.2.1 and Theorem 3.2.1",
    note="It holds for every β, hence for the printed minimum. Ψ is the collection of all sets with φ > 0.",
)

if __name__ == "__main__":
    lp.display()
