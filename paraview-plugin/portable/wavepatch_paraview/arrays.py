"""The lists in which the user chooses arrays."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from vtkmodules.vtkCommonCore import vtkDataArraySelection


class ArrayLists:
    """For point, cell and particle arrays, which is how the library numbers their kinds."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        self.lists = [vtkDataArraySelection() for _ in range(3)]
        self._is_adding = False
        for one in self.lists:
            one.AddObserver("ModifiedEvent", lambda *_: None if self._is_adding else on_change())
        self._wanted_by_default: list[bool] | None = None

    def add(self, arrays: Iterable[tuple[int, str]]) -> None:
        if self._wanted_by_default is None:
            # If a script has named some arrays before any was listed, it wants only those.
            self._wanted_by_default = [one.GetNumberOfArraysEnabled() == 0 for one in self.lists]
        self._is_adding = True
        for kind, name in arrays:
            self.lists[kind].AddArray(name, self._wanted_by_default[kind])
        self._is_adding = False

    def want_new_arrays(self) -> None:
        if self._wanted_by_default is not None:
            self._wanted_by_default = [True] * 3

    def choice(self) -> dict[str, Any]:
        """As the library takes it."""
        wanted = [
            {
                one.GetArrayName(index): bool(one.GetArraySetting(index))
                for index in range(one.GetNumberOfArrays())
            }
            for one in self.lists
        ]
        return {"wanted": wanted, "wanted_by_default": self._wanted_by_default}
