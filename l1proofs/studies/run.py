"""The simulation studies, by name. Each is the module of that name, with `DRAWS` and `run`."""

from importlib import import_module

from l1proofs.data.monte_carlo import MonteCarlo
from l1proofs.studies.study import Study

STUDIES = ("selection", "normality", "rates", "coverage", "signs")


def simulate(
    study: str, *, draws: int | None = None, seed: int = 0, jobs: int | None = 1, scheduler: str | None = None
) -> Study:
    """Run a study, with `draws` for each setting. The result depends on neither `jobs` nor `scheduler`."""
    if study not in STUDIES:
        raise ValueError(f"the study must be one of {', '.join(STUDIES)}, not {study!r}")
    module = import_module(f"l1proofs.studies.{study}")
    simulation = MonteCarlo(module.DRAWS if draws is None else draws, seed, jobs, scheduler)
    return Study(study, simulation.draws, seed, *module.run(simulation))
