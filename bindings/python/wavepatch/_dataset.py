"""Datasets and their steps."""

import operator
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

from ._amr import AmrMesh
from ._curvilinear import CurvilinearMesh
from ._errors import InvalidArgumentError, NotFoundError, StaleError, StorageError, UnsupportedError
from ._field import Field, Grid
from ._info import Attributes, Named, T
from ._library import Reply, attributes_from, serial
from ._locations import as_text, is_url, remember_secrets, with_remembered_secrets, without_secrets
from ._overwriting import note_reading
from ._particles import ParticleSet
from ._unstructured import UnstructuredMesh
from ._variable import Variable


class ReadStatistics(NamedTuple):
    """Since the dataset was opened."""

    bytes_read: int
    reads: int
    files_opened: int
    chunks_decoded: int
    cached_bytes: int


class _Meshes(Named[T]):
    """It also says if a mesh that is asked for is there, but of an unknown kind."""

    def __init__(self, step: "Step", meshes: Mapping[str, T]) -> None:
        super().__init__(meshes)
        self._step = step

    def __missing__(self, name: str) -> T:
        self._step._refuse_unreadable(mesh=name)
        return super().__missing__(name)


class Step(Mapping[str, Field]):
    """A committed step: the fields of its grids by name, its other meshes and its particles.

    step[name] also finds a variable, but going through a step gives only fields.
    """

    def __init__(self, dataset: "Dataset", stored: Reply) -> None:
        raw = stored.call("describe_step").result
        self._dataset = dataset
        self._stored = stored
        self._token: int = stored.result
        self.number: int = raw["step"]
        self.time: float = raw["time"]
        self.attributes: Attributes = raw["attributes"]
        self._raw = raw

    # Their parts point to the step, but not it to them, so that files close without a collection.
    @property
    def grids(self) -> Mapping[str, Grid]:
        """By name. A step's only grid usually has the name ""."""
        return _Meshes(self, {raw["name"]: Grid(self, raw) for raw in self._raw["grids"]})

    @property
    def amr(self) -> Mapping[str, AmrMesh]:
        """The AMR meshes by name. A step's only one usually has the name ""."""
        return _Meshes(self, {raw["name"]: AmrMesh(self, raw) for raw in self._raw["amr"]})

    @property
    def curvilinear(self) -> Mapping[str, CurvilinearMesh]:
        """The curvilinear meshes by name. A step's only one usually has the name ""."""
        meshes = {raw["name"]: CurvilinearMesh(self, raw) for raw in self._raw["curvilinear"]}
        return _Meshes(self, meshes)

    @property
    def unstructured(self) -> Mapping[str, UnstructuredMesh]:
        """The unstructured meshes by name. A step's only one usually has the name ""."""
        meshes = {raw["name"]: UnstructuredMesh(self, raw) for raw in self._raw["unstructured"]}
        return _Meshes(self, meshes)

    @property
    def particles(self) -> Mapping[str, ParticleSet]:
        """The particle sets by name."""
        return _Meshes(
            self, {raw["name"]: ParticleSet(self, raw) for raw in self._raw["particles"]}
        )

    @property
    def variables(self) -> Mapping[str, Variable]:
        """The values that are on no mesh, by name."""
        return Named({raw["name"]: Variable(self, raw) for raw in self._raw["variables"]})

    def verify(self) -> list[str]:
        """Reads, checks and decodes everything. Returns a message for each damaged thing."""
        return list(self._stored.call("verify_step").result)

    def __getitem__(self, name: str) -> Any:
        """A Field, or else a Variable."""
        holders = [grid for grid in self.grids.values() if name in grid]
        if not holders:
            if name in (variables := self.variables):
                return variables[name]
            self._refuse_unreadable(name)
            for kind, call in self._other_places_of(name):
                raise NotFoundError(f"{name!r} is on {kind} mesh, so ask for step.{call}[{name!r}]")
            names = [*self, *variables]
            raise NotFoundError(f"step {self.number} has no field {name!r} among {names}")
        if len(holders) > 1:
            holders = [grid for grid in holders if not grid.name] or holders
        if len(holders) > 1:
            raise InvalidArgumentError(
                f"the grids {[grid.name for grid in holders]} each have a field {name!r}, "
                f"so ask for step.grids[{holders[0].name!r}][{name!r}]"
            )
        return holders[0][name]

    def _other_places_of(self, field: str) -> Iterator[tuple[str, str]]:
        """The kinds of the meshes that have the field and are no grids, and how to reach them."""
        for name, amr in self.amr.items():
            if field in amr:
                yield "an AMR", f"amr[{name!r}]"
        for name, blocks in self.curvilinear.items():
            for block in blocks.values():
                if field in block:
                    yield "a curvilinear", f"curvilinear[{name!r}][{block.name!r}]"
        for name, mesh in self.unstructured.items():
            if field in mesh.fields:
                yield "an unstructured", f"unstructured[{name!r}].read()"

    def _refuse_unreadable(self, field: str | None = None, mesh: str | None = None) -> None:
        """Raises if any mesh of an unknown kind has that field and that name, as far as given."""
        for one in self._raw["unreadable"]:
            if mesh in (None, one["name"]) and field in (None, *(f["name"] for f in one["fields"])):
                raise UnsupportedError(
                    f"the mesh {one['name']!r} of step {self.number} is of the kind "
                    f"{one['kind']!r}, which needs a newer wavepatch"
                )

    def _names(self) -> dict[str, None]:
        return {field["name"]: None for grid in self._raw["grids"] for field in grid["fields"]}

    def __contains__(self, name: object) -> bool:
        return name in self._names() or any(raw["name"] == name for raw in self._raw["variables"])

    def __iter__(self) -> Iterator[str]:
        return iter(self._names())

    def __len__(self) -> int:
        return len(self._names())

    def __reduce__(self) -> tuple[Any, ...]:
        return self._dataset._same_step, (self.number, self._token)

    def __bool__(self) -> bool:
        return True

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Step) and other._token == self._token

    def __hash__(self) -> int:
        return self._token

    def __repr__(self) -> str:
        unreadable = [mesh["name"] for mesh in self._raw["unreadable"]]
        more = f", unreadable meshes {unreadable}" if unreadable else ""
        more += f", AMR meshes {list(self.amr)}" if self.amr else ""
        more += f", curvilinear meshes {list(self.curvilinear)}" if self.curvilinear else ""
        more += f", unstructured meshes {list(self.unstructured)}" if self.unstructured else ""
        more += f", variables {list(self.variables)}" if self.variables else ""
        return (
            f"<wavepatch.Step {self.number} at time {self.time:g}: "
            f"fields {list(self)}, particles {list(self.particles)}{more}>"
        )


class Dataset(Sequence[Step]):
    """The steps that a dataset had when it was opened or last refreshed, by rising number.

    It has nothing to close, may be used from several threads, and is opened anew when unpickled.
    A pickle holds no token, password or query.
    """

    def __init__(
        self, path: str, threads: int, cache_bytes: int, bearer_token: str, timeout_seconds: float
    ) -> None:
        self._arguments = (path, threads, cache_bytes, bearer_token, timeout_seconds)
        self._stored = serial().call(
            "open_dataset",
            path=os.fsencode(path),
            threads=threads,
            cache_bytes=cache_bytes,
            bearer_token=bearer_token,
            timeout_seconds=timeout_seconds,
        )
        remember_secrets(path)
        self._open_steps = self._stored.call("open_steps")
        """The steps that xarray has looked through. They also keep what others share with them."""

    @property
    def attributes(self) -> Attributes:
        return attributes_from(self._stored.call("dataset_attributes").result)

    @property
    def numbers(self) -> NDArray[np.int64]:
        """Each step's number."""
        return np.array([number for number, _ in self._entries()], np.int64)

    @property
    def times(self) -> NDArray[np.float64]:
        """Each step's time."""
        return np.array([time for _, time in self._entries()], np.float64)

    def _entries(self) -> list[tuple[int, float]]:
        return list(self._stored.call("dataset_steps").result)

    @property
    def statistics(self) -> ReadStatistics:
        return ReadStatistics(*self._stored.call("read_statistics").result)

    def step(self, number: SupportsIndex) -> Step:
        """The step of that number, whereas dataset[i] goes by place."""
        return Step(self, self._stored.call("open_step", number=operator.index(number)))

    def _same_step(self, number: int, token: int) -> Step:
        return Step(self, self._open_same_step(number, token))

    def _open_same_step(self, number: int, token: int) -> Reply:
        stored = self._stored.call("open_step", number=number)
        if stored.result != token:
            raise StaleError(f"step {number} has been replaced; open the dataset again")
        return stored

    def _note_reading(self) -> None:
        note_reading(self._arguments[0], len(self))

    def refresh(self) -> bool:
        """Looks for what a writer has committed since. True if the steps have changed."""
        refreshed = self._stored.call("refreshed_dataset")
        if refreshed.result is not None:
            self._stored = refreshed
            self._open_steps = refreshed.call("open_steps")
        return refreshed.result is not None

    def __len__(self) -> int:
        return int(self._stored.result)

    @overload
    def __getitem__(self, index: SupportsIndex) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> list[Step]: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Step | list[Step]:
        count = len(self)
        if isinstance(index, slice):
            return [self[place] for place in range(count)[index]]
        if isinstance(index, str):
            raise TypeError(f"a dataset holds steps; the last one's field is [-1][{index!r}]")
        place = operator.index(index)
        if not -count <= place < count:
            raise IndexError(f"the dataset has {count} steps, and none at index {place}")
        return Step(self, self._stored.call("open_step_at", index=place % count))

    def __reduce__(self) -> tuple[Any, ...]:
        location, threads, cache_bytes, _, timeout_seconds = self._arguments
        bare = without_secrets(location)
        return _reopen, (bare, bare != location, threads, cache_bytes, timeout_seconds)

    # Copies stay in this process, so unlike pickles they keep the secrets.
    def __copy__(self) -> "Dataset":
        return Dataset(*self._arguments)

    def __deepcopy__(self, _: object) -> "Dataset":
        return Dataset(*self._arguments)

    def __repr__(self) -> str:
        # Without the path, since a URL may hold credentials.
        return f"<wavepatch.Dataset of {len(self)} steps>"


def _reopen(
    bare: str, had_secrets: bool, threads: int, cache_bytes: int, timeout_seconds: float
) -> Dataset:
    location = with_remembered_secrets(bare) if had_secrets else bare
    try:
        return Dataset(location, threads, cache_bytes, "", timeout_seconds)
    except (StorageError, NotFoundError) as error:
        if not had_secrets or location != bare:
            raise
        raise type(error)(
            f"{error}. The pickle does not hold the URL's password or query, so first call "
            "wavepatch.open() with the whole URL in this process"
        ) from None


def open(
    path: str | os.PathLike[str],
    *,
    threads: int = 0,
    cache_bytes: int = 0,
    bearer_token: str | None = None,
    timeout_seconds: float = 30,
) -> Dataset:
    """Opens a dataset's directory, or its http:// or https:// URL.

    threads: for decoding; 0 is every core that the process may use.
    cache_bytes: memory for decoded patches, which are then neither read nor decoded again.
    bearer_token: sent only to the URL's origin, which must be https:// or on this machine.
    timeout_seconds: for a web server to answer.
    """
    if cache_bytes < 0:
        raise InvalidArgumentError(f"cache_bytes is 0 or more, not {cache_bytes}")
    place = as_text(path)
    if place and not is_url(place):
        place = str(Path(place).absolute())
    if not isinstance(bearer_token, str | None) or not (bearer_token or "").isascii():
        raise InvalidArgumentError("bearer_token is ASCII text")
    if not abs(int(threads)) < 2**31:
        raise InvalidArgumentError(f"there cannot be {threads} threads")
    cache_bytes = int(min(cache_bytes, sys.maxsize))
    return Dataset(place, int(threads), cache_bytes, bearer_token or "", float(timeout_seconds))
