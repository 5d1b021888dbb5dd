"""The two publications whose statements the catalogue checks."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple


class Source(NamedTuple):
    prefix: str
    label: str
    author: str
    title: str
    published: str


SOURCES = (
    Source(
        "thesis.",
        "Thesis",
        "M. Tereso del Río Almajano",
        "Garantías Estadísticas para Métodos de Aprendizaje con Penalización l1",
        "master's thesis, Universidad de Valladolid, 2020",
    ),
    Source("slides.", "Slides", "K. Kaucher", "Konsistenzeigenschaften des (Adaptive) Lasso", "2014"),
)
ABOUT_SOURCES = (
    "Our copies are machine-read, so compare an erratum with the original before you quote it. A plain id takes"
    " the fairest reading of its source, and a suffix marks another reading or a repair. An id whose last"
    " word is “twin” is a deliberate mistake of ours, and no erratum."
)


def sources_of(ids: Iterable[str]) -> list[Source]:
    prefixes = {"".join(id.partition(".")[:2]) for id in ids}
    return [source for source in SOURCES if source.prefix in prefixes]
