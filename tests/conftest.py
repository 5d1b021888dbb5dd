import os

from hypothesis import HealthCheck, settings

from l1proofs.audit.parallel import collect_garbage_rarely

collect_garbage_rarely()
os.environ.setdefault("OMP_NUM_THREADS", "1")  # each core already has a test worker
os.environ["L1PROOFS_NO_CACHE"] = "1"

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
