"""Results as the values that strict JSON has."""

import math
from typing import Any

import numpy as np


def plain(value: Any) -> Any:
    """Named tuples become dicts, arrays lists, and infinity None."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
