"""From an array or a data frame to a normalised design. No column or row goes without a word."""

import difflib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

LISTED = 8
ROUNDING = 1e-13  # a column that varies by less, relatively, is constant


@dataclass(frozen=True, eq=False)
class Dataset:
    """The columns of `X` are (original - centres) / scales. `y` is centred with them."""

    X: np.ndarray
    y: np.ndarray | None
    names: list[str]
    centres: np.ndarray
    scales: np.ndarray
    intercept: bool
    target: str | None
    support: list[int] | None
    notes: list[str]


def listing(items: Iterable[Any]) -> str:
    words = [str(item) for item in items]
    return ", ".join(words[:LISTED]) + (f" and {len(words) - LISTED} more" if len(words) > LISTED else "")


def prepare(
    data: Any, target: Any, support: Any, drop: Any, intercept: bool, drop_incomplete: bool
) -> Dataset:
    frame = _frame(data)
    names = list(frame.columns)
    dropped = _select(drop, names, "drop")
    chosen = None if support is None else _select(support, names, "support")
    notes = [f"Left out, as asked: {listing(dropped)}."] if dropped else []
    if isinstance(target, str | Integral):
        [target] = _select([target], names, "target")
        if target in dropped:
            raise ValueError(f"{target!r} is the target, so it cannot be dropped")
    elif target is not None:
        response = _response(target, frame, isinstance(data, pd.DataFrame))
        target = "target"
        while target in names:
            target += "_"
        frame = pd.concat([frame, pd.Series(response, index=frame.index, name=target)], axis=1)
    for name in chosen or []:
        if name == target or name in dropped:
            role = "the target" if name == target else "dropped"
            raise ValueError(f"{name!r} is {role}, so it cannot be in the support")
    frame = frame.drop(columns=dropped)
    names = [name for name in frame.columns if name != target]
    if not names:
        raise ValueError("no column is left for the design")

    values = _complete_rows(_numbers(frame), frame, drop_incomplete, notes)
    if len(values) < 1 + intercept:
        raise ValueError(f"the table has {len(values)} complete row(s), and needs at least {1 + intercept}")
    y = None if target is None else values[:, frame.columns.get_loc(target)]
    X = values[:, frame.columns != target]
    notes += _suspicious_columns(X, names)
    X, centres, scales = _normalised(X, names, intercept)
    if y is not None:
        if _is_constant(y):
            raise ValueError(f"the target {target!r} is constant")
        if len(np.unique(y)) == 2:
            notes.append("The target takes only two values, but the bounds assume Gaussian noise.")
        y = y - y.mean() if intercept else y
    indices = None if chosen is None else [names.index(name) for name in chosen]
    return Dataset(X, y, names, centres, scales, intercept, target, indices, notes)


def _frame(data: Any) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        frame = data.set_axis([str(label) for label in data.columns], axis=1)
    else:
        array = (
            data if isinstance(data, np.ndarray) else np.ma.array(data, dtype=object)
        )  # rows keep their masks
        if array.ndim != 2:
            raise ValueError(
                f"the data must be a data frame or a dense (n, p) array, not shape {array.shape}"
            )
        frame = pd.DataFrame(array, columns=[f"x{j}" for j in range(array.shape[1])])
    repeated = [repr(name) for name, count in Counter(frame.columns).items() if count > 1]
    if repeated:
        raise ValueError(f"several columns are called {listing(repeated)}")
    return frame


def _response(target: Any, frame: pd.DataFrame, labelled: bool) -> np.ndarray:
    if np.shape(target) not in ((len(frame),), (len(frame), 1)):
        raise ValueError(
            f"target must be a column's name or {len(frame)} numbers, not shape {np.shape(target)}"
        )
    if labelled and isinstance(target, pd.Series | pd.DataFrame) and not target.index.equals(frame.index):
        raise ValueError("the target's index differs from the data frame's: align them first")
    return pd.DataFrame(target).iloc[:, 0].to_numpy()


def _select(keys: Any, names: list[str], role: str) -> list[str]:
    """Columns by name in any letter case or, unless some names are themselves numbers, by position from 0."""
    known, positional = set(names), not any(name.isdecimal() for name in names)
    selected: list[str] = []
    for key in keys if np.iterable(keys) and not isinstance(keys, str) else [keys]:
        name = str(key)
        if name not in known and len(alike := [n for n in names if n.casefold() == name.casefold()]) == 1:
            name = alike[0]
        if name not in known:
            if not (positional and name.isdecimal() and int(name) < len(names)):
                close = difflib.get_close_matches(name, names, n=1)
                hint = f"did you mean {close[0]!r}?" if close else f"there are {listing(map(repr, names))}"
                raise ValueError(f"{role}: no column is called {name!r}; {hint}")
            name = names[int(name)]
        if name in selected:
            raise ValueError(f"{role}: {name!r} is given twice")
        selected.append(name)
    return selected


def _place(frame: pd.DataFrame, row: int) -> str:
    return f"{'line' if frame.index.name == 'line' else 'row'} {frame.index[row]}"


def _numbers(frame: pd.DataFrame) -> np.ndarray:
    faults = []
    for name, dtype in frame.dtypes.items():
        if isinstance(dtype, pd.CategoricalDtype):
            faults.append(f"{name!r} (categories)")
        elif dtype.kind not in "biuf":
            column = frame[name]
            numeric = np.array([isinstance(cell, Real | Decimal | np.bool_) for cell in column], dtype=bool)
            for row in np.flatnonzero(~numeric & column.notna().to_numpy())[:1]:
                faults.append(f"{name!r} ({str(column.iloc[row])[:40]!r} in {_place(frame, row)})")
    if faults:
        raise ValueError(
            f"text instead of numbers in column {listing(faults)}. "
            "Recode it as numbers, or leave a column out with --drop"
        )
    values = frame.astype(object).where(frame.notna(), np.nan) if _has_objects(frame) else frame
    array = np.ascontiguousarray(values.to_numpy(dtype=float))
    for row, column in np.argwhere(np.abs(array) > 1e100)[:1]:
        raise ValueError(
            f"column {frame.columns[column]!r} has {array[row, column]:g} in {_place(frame, int(row))}; "
            "values must be at most 1e100 in size"
        )
    return array


def _has_objects(frame: pd.DataFrame) -> bool:
    return not all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in frame.dtypes)


def _complete_rows(values: np.ndarray, frame: pd.DataFrame, drop: bool, notes: list[str]) -> np.ndarray:
    missing = np.isnan(values)
    incomplete = missing.any(axis=1)
    if not incomplete.any():
        return values
    if not drop:
        places = [
            f"{name!r} ({_place(frame, int(gaps.argmax()))}, {gaps.sum()} in all)"
            for name, gaps in zip(frame.columns, missing.T, strict=True)
            if gaps.any()
        ]
        raise ValueError(
            f"missing values in column {listing(places)}. "
            "Fill them in, or leave out the rows with --drop-incomplete or a column with --drop"
        )
    rows = listing(_place(frame, int(row)) for row in np.flatnonzero(incomplete))
    notes.append(f"Left out {incomplete.sum()} incomplete row(s): {rows}.")
    return values[~incomplete]


def _is_constant(values: np.ndarray) -> Any:
    return np.ptp(values, axis=0) <= ROUNDING * np.abs(values).max(axis=0)


def _suspicious_columns(X: np.ndarray, names: list[str]) -> list[str]:
    """Columns that are kept, though they may be there by mistake."""
    notes = []
    counts = (np.diff(X, axis=0) == 1).all(axis=0) & (len(X) > 3)
    for mask, remark in ((counts, "it counts the rows"), (_is_constant(X), "it is constant")):
        if mask.any():
            notes.append(f"Kept in the design, though {remark}: {listing(np.array(names)[mask])}.")
    return notes


def _normalised(X: np.ndarray, names: list[str], intercept: bool) -> tuple[np.ndarray, ...]:
    flat = _is_constant(X) if intercept else ~X.any(axis=0)
    if flat.any():
        culprits = listing(repr(name) for name, is_flat in zip(names, np.ravel(flat), strict=True) if is_flat)
        way_out = ", or give --no-intercept if it stands for the intercept" if X[:, flat].any() else ""
        raise ValueError(
            f"constant column {culprits} cannot be normalised. Leave it out with --drop{way_out}"
        )
    centres = X.mean(axis=0) if intercept else np.zeros(len(names))
    X = X - centres
    largest = np.abs(X).max(axis=0)  # dividing by it first keeps tiny squares from underflowing
    X /= largest
    spread = np.sqrt(np.einsum("ij,ij->j", X, X) / len(X))
    X /= spread
    return X, centres, largest * spread
