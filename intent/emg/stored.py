"""Keeping what was learnt as a model section's plain arrays."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Arrays = Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class Stored:
    """A record of arrays and numbers. Its class and field names are part of the model file."""

    @classmethod
    def _key(cls, name: str) -> str:
        return f"{cls.__name__.lower()}.{name}"

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {self._key(field.name): np.asarray(getattr(self, field.name)) for field in fields(self)}

    @classmethod
    def is_in(cls, arrays: Arrays) -> bool:
        return cls._key(fields(cls)[0].name) in arrays

    @classmethod
    def read(cls, arrays: Arrays) -> Self:
        """Raise `KeyError`, `TypeError` or `ValueError` if the arrays are not what `arrays` wrote."""
        found = [arrays[cls._key(field.name)] for field in fields(cls)]
        if not all(np.isfinite(array).all() for array in found):
            raise ValueError(f"{cls.__name__} holds numbers that are not finite")
        return cls(*(array.copy() if array.ndim else array.item() for array in found))
