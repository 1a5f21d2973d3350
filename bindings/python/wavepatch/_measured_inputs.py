"""Turns what sweep() and compare() are given into steps."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from ._amr import AmrField, AmrMesh
from ._curvilinear import CurvilinearMesh
from ._dataset import Dataset, Step, open
from ._errors import InvalidArgumentError, NotFoundError
from ._field import Field, Grid
from ._info import Attributes
from ._labelled_samples import is_xarray
from ._library import Reply
from ._locations import as_text, is_url, without_secrets
from ._output import OutputField, OutputParticles
from ._particles import ParticleSet
from ._planning import Plan, own_attributes, own_patch
from ._ranks import Ranks
from ._unstructured import UnstructuredMesh
from ._values import as_attributes, in_context
from ._writer import Output
from ._writing import Writer

_KINDS = {
    Grid: "grid",
    AmrMesh: "amr",
    CurvilinearMesh: "curvilinear",
    UnstructuredMesh: "unstructured",
    ParticleSet: "particles",
}


@dataclass
class MeasuredInput:
    """As measure::Input. It has times if its steps are stored."""

    name: str
    step_at: Callable[[int], Step | Output]
    numbers: Sequence[int] = ()
    times: Sequence[float] = ()
    attributes: Attributes = field(default_factory=dict)
    part: tuple[str, str, str | None] | None = None
    is_one_array: bool = False
    unpacked: dict[str, float] = field(default_factory=dict)
    patch: Sequence[int] | None = None
    """The one that write() would choose, if that is not the default."""
    _current: Step | Output | None = None

    def description(self) -> dict[str, Any]:
        names = "name", "numbers", "times", "attributes", "part", "is_one_array", "unpacked"
        return {name: getattr(self, name) for name in names}

    def open(self, index: int) -> Reply:
        """It lasts until the next is opened."""
        self._current = None  # So that only one step is in memory.
        step = self._current = self.step_at(index)
        return step._stored if isinstance(step, Step) else step.made


class _Describer(Writer):
    """Describes steps as a writer does, and has no dataset."""

    class _NoDataset:
        def last_step(self) -> None:
            return None

    def __init__(self) -> None:
        self._ranks = Ranks(None)
        self._writer = self._NoDataset()  # type: ignore[assignment]
        self._repeat = self._overwrite = None
        self._cuts_rows_anew = True  # So that rows are read, and not passed on compressed.
        # What was computed from lossy data has no known bound, and then counts as exact.
        self._defaults = self._of_positions = {"inherited_error": 0}


def is_path(given: Any) -> bool:
    return isinstance(given, str | bytes | os.PathLike)


def names_dataset(path: str) -> bool:
    return is_url(path) or Path(path).suffix == ".wvp" or Path(path, "manifest.json").exists()


def as_input(given: Any, name: str) -> MeasuredInput:
    if is_path(given):
        path = as_text(given)
        if names_dataset(path):
            return _of_dataset(open(path))
        if not Path(path).exists():
            raise NotFoundError(f"{path!r} does not exist")
        with in_context(f"cannot read {path!r}"):
            return _of_objects(np.load(path, mmap_mode="r"), repr(path))
    if isinstance(given, Dataset):
        return _of_dataset(given)
    steps = list(given) if isinstance(given, list | tuple) else [given]
    if steps and all(isinstance(step, Step) for step in steps):
        return _of_steps(steps, name)
    if type(given) in _KINDS:
        return replace(_of_steps([given._step], name), part=(_KINDS[type(given)], given.name, None))
    if isinstance(given, AmrField):
        return replace(as_input(given.mesh, name), part=("amr", given.mesh.name, given.name))
    if type(given) is Field and given.level == 0:
        part = "grid", given.grid.name, given.name
        return replace(as_input(given.grid, name), part=part, is_one_array=True)
    if isinstance(given, list | tuple):
        # A writer would pass them on compressed.
        given = [one.read() if isinstance(one, UnstructuredMesh) else one for one in given]
    return _of_objects(given, name)


def _of_dataset(dataset: Dataset) -> MeasuredInput:
    name = repr(without_secrets(dataset._arguments[0]))
    numbers = dataset.numbers.tolist()
    if not numbers:
        raise NotFoundError(f"{name} has no steps")
    if min(numbers) < 0:
        dataset[numbers.index(-1)]  # Its line of the log is damaged, and opening it says so.
    attributes = as_attributes(dataset.attributes)
    return MeasuredInput(name, dataset.__getitem__, numbers, dataset.times.tolist(), attributes)


def _of_steps(steps: Sequence[Step], name: str) -> MeasuredInput:
    numbers = [step.number for step in steps]
    if numbers != sorted(set(numbers)):
        raise InvalidArgumentError(f"the steps' numbers must rise, and {numbers} do not")
    return MeasuredInput(name, steps.__getitem__, numbers, [step.time for step in steps])


def _offsets_of_unpacked(given: Any) -> dict[str, float]:
    """Of the variables that were packed in the file that xarray read."""
    if is_xarray(given, "DataArray"):
        variables = {**given.coords.variables, given.name: given.variable}
    else:
        variables = given.variables if is_xarray(given, "Dataset") else {}
    return {
        str(name): float(np.ravel(one.encoding.get("add_offset", 0))[0])
        for name, one in variables.items()
        if {"scale_factor", "add_offset"} & {*one.encoding}
    }


def _of_objects(given: Any, name: str) -> MeasuredInput:
    is_unnamed = is_xarray(given, "DataArray") and given.name is None
    is_array = isinstance(given, OutputField) or (
        hasattr(given, "__array__")
        and not isinstance(given, Field)
        and not is_xarray(given, "Dataset", "DataArray")
    )
    particles = None
    if isinstance(given, OutputParticles):
        given, particles = None, {"particles": given}
    elif is_unnamed:
        given = given.rename("array")
    elif is_array:
        given = {"array": given}
    attributes = as_attributes(own_attributes(given))
    plan = Plan(None, None, particles, None, None)
    plan.take(given, {}, attributes)
    own = [step.number for step in getattr(plan._steps, "numbered", plan._steps)]
    numbers: list[Any] = own if None not in own else [*range(len(own))] if len(own) > 1 else []
    describer = _Describer()
    return MeasuredInput(
        name,
        lambda index: describer._describe_step(plan, index, overwriting=False),
        numbers,
        attributes=attributes,
        is_one_array=is_array or is_unnamed,
        unpacked=_offsets_of_unpacked(given),
        patch=own_patch(given),
    )
