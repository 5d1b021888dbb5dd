"""Ridge regression, declared by its objective."""

import l1proofs as lp
from l1proofs import norm2
from l1proofs.derivations.estimators._shared import beta0, g, loss, m, mu, prediction_error, theorem, twin

b = m.minimiser("b_hat", lambda b: loss(b) + mu * norm2(b) ** 2)
unit = norm2(g - mu * beta0) ** 2 / mu

bound = theorem("ridge", prediction_error(b) <= unit / 4, title="Prediction error of ridge regression")
twin(bound, "8 stands for 4", prediction_error(b) <= unit / 8)

if __name__ == "__main__":
    lp.display()
