"""Many squared-loss problems on one design, solved in blocks that share rows of the Gram matrix."""

import numpy as np

from l1proofs.solvers.lasso.batch_kernel import STATE_ROWS, WHOLE_DESIGN, advance
from l1proofs.solvers.lasso.greedy import guess_greedily
from l1proofs.solvers.threads import run_blocks, split

PILOT_DRAWS = 16
WAVE_GROWTH = 16
GRAM_BLOCK = 128


class SharedDesignFits:
    """Problems with thresholds lam * w / 2 > 0. Each row of `responses` and of `coefs` is one problem."""

    def __init__(self, X: np.ndarray, responses: np.ndarray, thresholds: np.ndarray, tol: float) -> None:
        self.n, self.p = X.shape
        self.columns = np.require(X.T, requirements=["C", "W"]) if X.size > 4096 else X.T.copy()
        self.responses, self.thresholds, self.tol = responses, thresholds, tol
        self.coefs = np.zeros((len(responses), self.p))
        self.state = np.empty((STATE_ROWS, len(responses)))
        self.start: np.ndarray | None = None
        if self.p <= WHOLE_DESIGN:
            self.gram, self.slots = np.dot(self.columns, self.columns.T) / self.n, np.arange(self.p)
        else:
            self.gram, self.slots = np.empty((0, self.p)), np.full(self.p, -1)

    def solve(self) -> None:
        """Solve in waves of growing size, and between them compute the Gram rows that the last one used."""
        draws = len(self.responses)
        if draws <= PILOT_DRAWS:
            self._solve_block(slice(0, draws))
            return
        if self.p > min(WHOLE_DESIGN, self.n):
            self._start_from_mean()
        block_size = max(32, min(2**17 // max(self.n, self.p), 1024), min(128, draws // 16))
        done = 0
        while done < draws:
            complete = len(self.gram) == self.p
            stop = draws if complete else min(draws, max(PILOT_DRAWS, done * WAVE_GROWTH))
            work = (stop - done) * (self.n * self.p + 2000)
            run_blocks(self._solve_block, split(done, stop, block_size), work)
            if stop < draws:
                self._extend_gram(self.coefs[done:stop], draws - stop)
            done = stop

    def _start_from_mean(self) -> None:
        """Draws around one signal share most of their solution with that of their mean."""
        mean = self.responses[:64].mean(axis=0, keepdims=True)
        start = np.zeros((1, self.p))
        targets = self._correlate(mean)
        self._iterate(mean, targets, targets, start, 1e-4)
        self.start = start[0]
        self.start_shift = self._correlate(start @ self.columns)

    def _extend_gram(self, recent: np.ndarray, draws_left: int) -> None:
        """A Gram row costs as much as one draw's optimality check, so add those that will be used again."""
        uses = np.where(self.slots < 0, np.count_nonzero(recent, axis=0), 0)
        capacity = (self.n + len(self.responses)) // 2  # keeps the rows smaller than input and output
        # Columns seen once estimate how often the next draw will bring one never seen.
        expected_misses = min(np.count_nonzero(uses == 1) / len(recent), 1.0) * draws_left
        if self.p <= min(capacity, 2 * expected_misses):
            self._complete_gram()
            return
        wanted = np.flatnonzero(uses * draws_left >= 4 * len(recent))
        wanted = wanted[np.argsort(-uses[wanted], kind="stable")][: capacity // 2 - len(self.gram)]
        if wanted.size == 0:
            return
        known = len(self.gram)
        self.gram = np.concatenate([self.gram, np.empty((wanted.size, self.p))])
        self.slots[wanted] = known + np.arange(wanted.size)

        def fill(block: slice) -> None:
            np.dot(self.columns[wanted[block]] / self.n, self.columns.T, out=self.gram[known:][block])

        run_blocks(fill, split(0, wanted.size, GRAM_BLOCK), wanted.size * self.columns.size)

    def _complete_gram(self) -> None:
        self.gram, self.slots = np.empty((self.p, self.p)), np.arange(self.p)

        def fill(block: slice) -> None:
            rows = self.gram[block, block.start :]
            np.matmul(self.columns[block] / self.n, self.columns[block.start :].T, out=rows)
            self.gram[block.stop :, block] = self.gram[block, block.stop :].T

        run_blocks(fill, split(0, self.p, GRAM_BLOCK), self.p * self.columns.size // 2)

    def _correlate(self, vectors: np.ndarray) -> np.ndarray:
        return np.dot(vectors / self.n, self.columns.T)

    def _solve_block(self, block: slice) -> None:
        responses, coefs = self.responses[block].copy(), self.coefs[block]
        correlations = targets = self._correlate(responses)
        if self.start is not None:
            coefs[:] = self.start
            correlations = targets - self.start_shift
        elif len(self.responses) > PILOT_DRAWS:
            guess_greedily(self.gram, self.thresholds, targets, coefs)
            correlations = targets - coefs @ self.gram
        self.state[:, block] = self._iterate(responses, targets, correlations, coefs, self.tol)

    def _iterate(
        self,
        responses: np.ndarray,
        targets: np.ndarray,
        correlations: np.ndarray,
        coefs: np.ndarray,
        tol: float,
    ) -> np.ndarray:
        """Run the kernel, checking by one matrix product all the problems that the Gram rows do not cover."""
        state = np.zeros((STATE_ROWS, len(responses)))
        residuals = np.empty(responses.shape)
        pending = np.arange(len(responses))
        shared = (self.columns, self.gram, self.slots, self.thresholds, tol, responses, targets)
        while waiting := advance(*shared, pending, correlations, coefs, residuals, state):
            pending = pending[:waiting]
            correlations = self._correlate(residuals[:waiting])
        return state
