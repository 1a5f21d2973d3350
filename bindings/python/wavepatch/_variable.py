"""Variables: values of a step that are on no mesh."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import DTypeLike, NDArray

from ._errors import InvalidArgumentError
from ._indexing import Indices, read_index
from ._info import FieldInfo
from ._library import Reply
from ._samples import SCRATCH_BYTES, runs_of

if TYPE_CHECKING:
    from ._dataset import Step

# The writer's patches along a variable's last axes, by their number.
_PATCHES: dict[int, tuple[int, ...]] = {0: (), 1: (4096,), 2: (256, 256), 3: (64, 64, 64)}


@dataclass(frozen=True)
class Values:
    """Reads what an index needs of a variable."""

    stored: Reply
    dtype: np.dtype[Any]
    shape: tuple[int, ...]

    @property
    def patch(self) -> tuple[int, ...]:
        return (1,) * (len(self.shape) - 3) + _PATCHES[min(len(self.shape), 3)]

    def product(self, picks: Sequence[Indices], out: NDArray[Any] | None = None) -> NDArray[Any]:
        result = np.empty([along.size for along in picks], self.dtype) if out is None else out
        if result.size == 0:
            return result
        if self.dtype.kind == "O":
            texts = np.array(self.stored.call("variable_texts").result, object)
            result[...] = texts.reshape(self.shape)[np.ix_(*picks)]
        elif all(along[-1] - along[0] < along.size for along in picks):
            self._read(picks, result)
        else:
            for runs in itertools.product(*self._runs(picks)):
                part = [along[run] for along, run in zip(picks, runs, strict=True)]
                block = np.empty([along[-1] - along[0] + 1 for along in part], self.dtype)
                self._read(part, block)
                result[runs] = block[np.ix_(*(along - along[0] for along in part))]
        return result

    def _runs(self, picks: Sequence[Indices]) -> list[list[slice]]:
        """By axis, such that a block of them fits the scratch memory."""
        room = SCRATCH_BYTES // (self.dtype.itemsize * math.prod(self.patch))
        runs: list[list[slice]] = []
        for along, edge in zip(reversed(picks), reversed(self.patch), strict=True):
            runs.insert(0, runs_of(along, edge, max(room, 1)))
            room //= max(int(np.ptp(along[run])) // edge + 1 for run in runs[0])
        return runs

    def _read(self, picks: Sequence[Indices], out: NDArray[Any]) -> None:
        numbers = out.view(np.uint8) if self.dtype.kind == "S" else out
        start = [along[0] for along in picks]
        self.stored.call("read_variable", start=start, count=out.shape, out=numbers.reshape(-1))


class Variable(FieldInfo, NDArrayOperatorsMixin):
    """A number, a list or an array of any shape. It is indexed like a NumPy array.

    variable[()] is the value of one without axes. Text has the dtype object.
    """

    def __init__(self, step: "Step", raw: Mapping[str, Any]) -> None:
        super().__init__(raw)
        self._step = step
        self.dtype = np.dtype({"text": "O", "character": "S1"}.get(raw["meaning"], self.dtype))
        self.shape: tuple[int, ...] = tuple(raw["shape"])
        self.is_constant = not self._labels.step_dimension
        """Whether it is meant to be the same in all steps, and so is stored once."""
        self.is_coordinate = self._labels.is_coordinate

    @property
    def _samples(self) -> Values:
        stored = self._step._stored.call("open_variable", name=self.name)
        return Values(stored, self.dtype, self.shape)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def __getitem__(self, key: Any) -> Any:
        self._step._dataset._note_reading()
        return read_index(self._samples, key)

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError(f"variable {self.name!r} is a single value")
        return self.shape[0]

    def __iter__(self) -> Iterator[Any]:
        yield from self[...]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise InvalidArgumentError("a variable is on disk, so it cannot be had without a copy")
        return np.asarray(self[...], dtype)

    def __array_ufunc__(self, function: Any, method: str, *inputs: Any, **options: Any) -> Any:
        if any(isinstance(target, Variable) for target in options.get("out", ())):
            raise TypeError("a variable is on disk; change its values, as in variable[...]")
        values = (np.asarray(one) if isinstance(one, Variable) else one for one in inputs)
        return getattr(function, method)(*values, **options)

    def __bool__(self) -> bool:
        return bool(self[...])

    def __int__(self) -> int:
        return int(self[...])

    def __float__(self) -> float:
        return float(self[...])

    def __complex__(self) -> complex:
        return complex(self[...])

    def __reduce__(self) -> tuple[Any, ...]:
        return _variable_of, (self._step, self.name)

    def __repr__(self) -> str:
        return f"<wavepatch.Variable {self.name!r}: {self.shape} {self.dtype}>"


def _variable_of(step: "Step", name: str) -> Variable:
    return step.variables[name]
