"""The library's options, steps and writer. Each belongs to the library that has made it."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._info import Attributes
from ._library import Library, Reply, serial


def is_field_option(name: str, value: str) -> bool:
    """It raises if there is no such option, or if a field cannot have the value."""
    return bool(serial().call("check_option", name=name, value=value).result)


@functools.lru_cache(1024)
def inherits(general: str, own: tuple[str, ...], is_position: bool) -> bool:
    """Whether an option for all fields holds for one that has the options `own`."""
    call = serial().call("option_is_inherited", general=general, own=own, is_position=is_position)
    return bool(call.result)


@functools.lru_cache(1024)
def takes_general_tolerance(shape: tuple[int, ...], is_coordinate: bool) -> bool:
    """Whether a tolerance for all fields reaches such a variable."""
    call = serial().call("takes_general_tolerance", shape=shape, is_coordinate=is_coordinate)
    return bool(call.result)


class Output:
    """A step that holds on to its arrays. A field goes to the last mesh of its kind."""

    def __init__(
        self, library: Library, number: int, time: float | None, attributes: Attributes
    ) -> None:
        self.made = library.call("make_output", step=number, time=time, attributes=attributes)
        self._arrays: list[Any] = []

    def _add_field(self, call: str, stored: Reply | None, **field: Any) -> None:
        self._arrays.append((field, stored))
        self.made.call(call, stored=None if stored is None else stored.result, **field)

    def add_grid(self, coordinates: Sequence[Sequence[float]], **geometry: Any) -> None:
        axes = [np.array(along, np.float64) for along in coordinates]
        self.made.call("add_grid", coordinates=axes, **geometry)

    def add_field(self, source: Reply | None, **field: Any) -> None:
        """The writer asks a `source` for the samples of the boxes, if it needs them."""
        self._add_field("add_field", source=None if source is None else source.result, **field)

    def add_amr(self, **mesh: Any) -> None:
        self.made.call("add_amr", **mesh)

    def add_amr_field(self, boxes: Sequence[Any], **field: Any) -> None:
        self._add_field("add_amr_field", boxes=boxes, **field)

    def add_curvilinear(self, name: str, attributes: Attributes) -> None:
        self.made.call("add_curvilinear", name=name, attributes=attributes)

    def add_block(self, name: str, points: Sequence[int]) -> None:
        self.made.call("add_block", name=name, points=points)

    def add_block_field(self, **field: Any) -> None:
        self._add_field("add_block_field", **field)

    def add_unstructured(self, **piece: Any) -> None:
        self._arrays.append(piece)
        self.made.call("add_unstructured", **piece)

    def add_unstructured_field(self, **field: Any) -> None:
        self._add_field("add_unstructured_field", **field)

    def add_particles(self, name: str, attributes: Attributes) -> None:
        self.made.call("add_particles", name=name, attributes=attributes)

    def add_particle_field(self, values: NDArray[Any], **field: Any) -> None:
        self._add_field("add_particle_field", values=values, **field)

    def add_variable(self, **variable: Any) -> None:
        self._add_field("add_variable", **variable)

    def protect_missing_samples(self) -> list[Any]:
        """Returns the fields that have lost their tolerance on this rank."""
        return list(self.made.call("protect_missing_samples").result)

    def make_exact(self, paths: Sequence[Any]) -> None:
        self.made.call("make_exact", paths=paths)


class OpenWriter:
    def __init__(self, options: Reply, communicator: int | None, path: bytes) -> None:
        self._made = options.call("open_writer", communicator=communicator, path=path)

    def write_steps(
        self, count: int, describe: Callable[[int], Output], may_return_early: bool
    ) -> list[Any]:
        current: list[Output] = []

        def next_output(index: int) -> int | None:
            current.clear()  # So that only one step is in memory.
            current.append(describe(index))
            return current[0].made.value

        made = self._made
        reply = made.library.call(
            "write_steps", made, next_output, count=count, may_return_early=may_return_early
        )
        return list(reply.result)

    def wait(self) -> list[Any] | None:
        summary: list[Any] | None = self._made.call("wait_for_step").result
        return summary

    def last_step(self) -> int | None:
        number: int | None = self._made.call("last_step").result
        return number

    def close(self) -> None:
        self._made.call("close_writer")
