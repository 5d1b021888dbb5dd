"""numpy drops a masked array's mask when it converts one, which would fit the hidden values."""

from typing import Any

import numpy as np

_HOLDERS = (list, tuple, np.ndarray)


def refuse_masked(value: Any, name: str) -> None:
    if isinstance(value, list | tuple):
        for part in value:
            if isinstance(part, _HOLDERS):
                refuse_masked(part, name)
    elif type(value) is not np.ndarray and isinstance(value, np.ma.MaskedArray) and np.ma.is_masked(value):
        raise ValueError(f"{name} has masked entries: leave out their rows, or fill them in")
