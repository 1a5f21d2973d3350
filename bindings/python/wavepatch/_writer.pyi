from collections.abc import Callable, Sequence
from typing import Any

from numpy.typing import NDArray

from ._info import Attributes

interrupted: str

def agree(communicator: int | None, mistake: tuple[int, bytes] | None, note: str, /) -> str: ...
def rank_and_size(communicator: int | None, /) -> tuple[int, int]: ...
def check_option(name: str, value: str, /) -> bool: ...
def inherits(general: str, own: list[str], is_position: bool, /) -> bool: ...

class Options:
    def __init__(self, mode: str, settings: dict[str, str], attributes: Attributes, /) -> None: ...

class Output:
    def __init__(self, number: int, time: float | None, attributes: Attributes, /) -> None: ...
    def add_grid(
        self,
        name: str,
        dimensions: int,
        points: Sequence[int],
        origin: Sequence[float],
        spacing: Sequence[float],
        coordinates: Sequence[Sequence[float]],
        /,
    ) -> None: ...
    def add_field(
        self,
        name: str,
        type: str,
        components: int,
        centering: str,
        settings: dict[str, str],
        inherited_error: Sequence[float],
        attributes: Attributes,
        boxes: Sequence[tuple[Sequence[int], NDArray[Any]]],
        /,
    ) -> None: ...
    def add_particles(self, name: str, attributes: Attributes, /) -> None: ...
    def add_particle_field(
        self,
        name: str,
        type: str,
        settings: dict[str, str],
        inherited_error: Sequence[float],
        attributes: Attributes,
        values: NDArray[Any],
        /,
    ) -> None: ...

class Writer:
    def __init__(self, communicator: int | None, path: bytes, options: Options, /) -> None: ...
    def write_steps(
        self, count: int, describe: Callable[[int], Output], may_return_early: bool, /
    ) -> tuple[int, int, float]: ...
    def wait(self) -> tuple[int, int, float] | None: ...
    def last_step(self) -> int | None: ...
    def close(self) -> None: ...
