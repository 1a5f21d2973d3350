"""The arrays of steps that are alike, stacked along their dimension of time as NetCDF has them."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import xarray
from numpy.typing import NDArray

from ._curvilinear import Block
from ._dataset import Dataset, Step
from ._encoding import PACKING
from ._errors import InvalidArgumentError, NotFoundError
from ._field import Field
from ._indexing import Indices
from ._info import fill_as
from ._layout import ORDER_ATTRIBUTE
from ._lazy import lazy
from ._samples import Samples
from ._values import attributes_for_xarray
from ._variable import Variable

Surveyed = Mapping[str, Any]
"""A step, as the library's survey_steps() describes it."""

# With chunks={}, dask gets a whole step if it is no larger.
_CHUNK_BYTES = 64 << 20


@dataclass(frozen=True)
class Choice:
    """What the caller wants of a dataset."""

    dropped: Container[str]
    level: int
    mask: bool
    mesh: str | None = None
    thinned: Sequence[str] | None = None
    """For only the variables of a dataset without labels: the dimensions of its grid."""


class _Stack:
    """Holds no step open. Its stored axes are the steps, and then those of each."""

    def __init__(
        self, first: Field | Variable, steps: Sequence[Surveyed], strides: Sequence[int]
    ) -> None:
        step = first._step if isinstance(first, Variable) else first.grid._step
        self._dataset = step._dataset
        self._calls = list(_calls_that_open(first))
        unopened: Any = None
        self._samples = replace(first._samples, stored=unopened)
        self._strides = strides
        self._steps = [(one["number"], one["token"]) for one in steps]
        self._known = (
            [dict(one["values"]).get(first.name) for one in steps] if not first.shape else []
        )
        self.dtype = np.dtype("S1") if first._labels.has_characters else first.dtype
        self.masked: Any = None
        """A value that reads as NaN."""
        self.shape: tuple[int, ...] = ()
        self.axes: list[int] = []
        """For each axis that is shown, the stored one."""

    def product(self, picks: Sequence[Indices]) -> NDArray[Any]:
        by_axis = dict(zip(self.axes, picks, strict=True))
        places = by_axis.get(0, np.zeros(1, np.intp))
        within = [by_axis[axis] * stride for axis, stride in enumerate(self._strides, 1)]
        result = np.empty([along.size for along in (places, *within)], self._samples.dtype)
        self._dataset._note_reading()
        is_read = result.size > 0 and self._read_at_once(places, within, result)
        for row, place in enumerate(places if result.size else ()):
            if not is_read:
                self._read_step(place, within, result[row, ...])
            if self.masked is not None:
                values = result[row, ...]
                np.copyto(values, np.nan, where=values == self.masked)
        result = result if result.dtype == self.dtype else result.view(self.dtype)
        if 0 in by_axis:
            return result.transpose(self.axes)
        return result[0, ...].transpose([axis - 1 for axis in self.axes])

    def _read_step(self, place: int, within: Sequence[Indices], out: NDArray[Any]) -> None:
        if self._known and self._known[place] is not None:
            out[...] = self._known[place]
            return
        stored = self._dataset._open_same_step(*self._steps[place])
        for call, arguments in self._calls:
            stored = stored.call(call, **arguments)
        replace(self._samples, stored=stored).product(within, out)

    def _read_at_once(self, places: Indices, within: Sequence[Indices], out: NDArray[Any]) -> bool:
        """A time series within one patch costs less to read than the calls for each step would."""
        call, arguments = self._calls[0]
        samples = self._samples
        if call != "open_field" or not isinstance(samples, Samples):
            return False
        if samples.level > 0 or len(within) != samples.dimensions:
            return False
        for along, edge in zip(within, samples.patch, strict=True):
            if along[-1] - along[0] >= along.size or along[0] // edge != along[-1] // edge:
                return False
        self._dataset._open_steps.call(
            "read_box_in_steps",
            steps=[self._steps[place] for place in places],
            lo=[*(int(along[0]) for along in reversed(within)), 0][:3],
            hi=[*(int(along[-1]) + 1 for along in reversed(within)), 1][:3],
            threads=self._dataset._arguments[1],
            out=out,
            **arguments,
        )
        return True


def _calls_that_open(array: Field | Variable) -> Iterator[tuple[str, dict[str, Any]]]:
    if isinstance(array, Variable):
        yield "open_variable", {"name": array.name}
    elif isinstance(array.grid, Block):
        yield "open_curvilinear", {"name": array.grid.mesh.name}
        yield "open_block_field", {"name": array.name, "block": array.grid._number}
    else:
        yield "open_field", {"name": array.name, "grid": array.grid.name}


def _fields_of(step: Step, choice: Choice) -> Iterator[Field]:
    step._refuse_unreadable(mesh=choice.mesh)
    meshes = [(name, [grid]) for name, grid in step.grids.items()]
    meshes += [(name, list(mesh.values())) for name, mesh in step.curvilinear.items()]
    if choice.mesh is not None and all(name != choice.mesh for name, _ in meshes):
        names = [name for name, _ in meshes]
        raise NotFoundError(f"step {step.number} has no grid {choice.mesh!r} among {names}")
    for grid in (grid for name, grids in meshes if choice.mesh in (None, name) for grid in grids):
        for name in grid:
            if name not in choice.dropped and not (name == "position" and isinstance(grid, Block)):
                yield grid[name].at_level(choice.level) if choice.level else grid[name]


def _dimensions_of(array: Field | Variable) -> tuple[str, ...]:
    """An array that has no names gets those of a field beside it, or else its own."""
    if len(array.dimensions) == array.ndim:
        return array.dimensions
    if isinstance(array, Field):
        count = len(array.grid.shape)
        for other in array.grid.values():
            if len(other.dimensions) >= count and other.centering == array.centering:
                return (*other.dimensions[:count], f"{array.name}_component")[: array.ndim]
    return tuple(f"{array.name}_dim_{axis}" for axis in range(array.ndim))


def _spatial_sizes(field: Field) -> list[int]:
    """Without the last point that a block adds to its levels, so that all arrays thin alike."""
    whole = field.at_level(0).shape if field.level else field.shape
    return [-(-size >> field.level) for size in whole[: len(field.grid.shape)]]


def _take_fill(array: Field | Variable, stack: _Stack, variable: Any, mask: bool) -> None:
    """Plain floats are masked here, which saves xarray's copy of them."""
    if array.fill is None:
        return
    attributes = variable.attrs
    is_bytes = stack.dtype.kind == "S"
    fill = attributes["_FillValue"] = (
        bytes([int(array.fill)]) if is_bytes else fill_as(stack.dtype, array.fill)
    )
    is_plain = stack.dtype.kind in "fc" and not any(name in attributes for name in PACKING)
    if mask and is_plain and np.array_equal(attributes.get("missing_value", fill), fill):
        stack.masked = fill if fill == fill else None
        for name in {"_FillValue", "missing_value"} & set(attributes):
            variable.encoding[name] = attributes.pop(name)


def _stacked(
    array: Field | Variable,
    steps: Sequence[Surveyed],
    choice: Choice,
    thinned: Container[str],
    is_snapshot: bool,
) -> xarray.Variable:
    labels, within = array._labels, _dimensions_of(array)
    has_steps = bool(labels.step_dimension) and not is_snapshot
    if isinstance(array, Field):
        strides = [1] * array.ndim
        sizes = [*_spatial_sizes(array), *array.shape[len(array.grid.shape) :]]
    else:
        strides = [1 << choice.level if name in thinned else 1 for name in within]
        sizes = [-(-size // stride) for size, stride in zip(array.shape, strides, strict=True)]
    stack = _Stack(array, steps if has_steps else steps[:1], strides)
    names = (labels.step_dimension if choice.thinned is None else "time", *within)
    attributes = attributes_for_xarray(array.attributes)
    stack.axes = list(range(1, len(names)))
    if has_steps:
        stack.axes.insert(labels.step_axis, 0)
    original = attributes.get(ORDER_ATTRIBUTE)
    if isinstance(original, list) and sorted(original) == sorted(names[a] for a in stack.axes):
        stack.axes = [*map(names.index, attributes.pop(ORDER_ATTRIBUTE))]
    stack.shape = tuple((len(steps), *sizes)[axis] for axis in stack.axes)

    chunk = list(sizes)
    for axis, edge in enumerate(stack._samples.patch):
        if np.prod(chunk, dtype=float) * stack.dtype.itemsize > _CHUNK_BYTES:
            chunk[axis] = edge
    preferred = {names[axis]: max((1, *chunk)[axis], 1) for axis in stack.axes}
    dimensions = [names[axis] for axis in stack.axes]
    variable = xarray.Variable(dimensions, lazy(stack), attributes, {"preferred_chunks": preferred})
    _take_fill(array, stack, variable, choice.mask)
    return variable


@dataclass
class Run:
    """Steps in which each array has one shape, one type and the same attributes."""

    steps: Sequence[Surveyed]
    variables: dict[str, xarray.Variable]
    """As they are stored."""
    step_dimensions: set[str]
    coordinates: set[str]

    @staticmethod
    def of(dataset: Dataset, steps: Sequence[Surveyed], choice: Choice) -> "Run":
        step = dataset._same_step(steps[0]["number"], steps[0]["token"])
        fields = list(_fields_of(step, choice)) if choice.thinned is None else []
        thinned = {name for f in fields for name in _dimensions_of(f)[: len(f.grid.shape)]}
        thinned.update(choice.thinned or ())
        variables = [one for name, one in step.variables.items() if name not in choice.dropped]
        arrays: list[Field | Variable] = [*variables, *fields]
        over_time = [array for array in arrays if array._labels.step_dimension]
        # A number that was written beside a Dataset without time does not make its fields constant.
        is_snapshot = bool(fields) and not any(
            isinstance(array, Field) or array.is_coordinate for array in over_time
        )
        stacked = {}
        for array in arrays:
            if array.name in stacked:
                raise InvalidArgumentError(
                    f"step {step.number} has several arrays named {array.name!r}; choose a grid "
                    "with grid=, or pass the name in drop_variables"
                )
            stacked[array.name] = _stacked(array, steps, choice, thinned, is_snapshot)
        return Run(
            steps,
            stacked,
            set() if is_snapshot else {array._labels.step_dimension for array in over_time},
            {array.name for array in arrays if array._labels.is_coordinate},
        )
