"""The variables that axioms are stated in."""

from l1proofs.trusted.terms.axioms import any_matrix, any_scalar, any_set, any_text, any_vector

n, p = any_scalar("n"), any_scalar("p")
a, b, c, s, t, L = map(any_scalar, "abcstL")
lam = any_scalar("lambda")
X = any_matrix("X", n, p)
u, v, S = any_vector("u", p), any_vector("v", p), any_set("S", p)
y, f, g = any_vector("y", n), any_vector("f", n), any_vector("g", n)
beta_hat = any_text("beta_hat")
