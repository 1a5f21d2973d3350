"""Writing steps, from one process or from the ranks of an mpi4py communicator."""

import contextlib
import json
import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from numpy.typing import NDArray

from ._amr import AmrMesh
from ._appending import EarlierSteps
from ._copying import as_outputs, as_particles, drop_labels
from ._dataset import Step, open
from ._describing import add_grid, add_particles
from ._describing_amr import add_amr, share_of
from ._describing_curvilinear import add_curvilinear, with_outputs
from ._describing_unstructured import add_unstructured, piece_to_copy
from ._describing_variables import add_variable, as_variables
from ._errors import BusyError, InvalidArgumentError
from ._field import Field, Grid
from ._keeping import (
    KeptAmr,
    KeptParticles,
    KeptUnstructured,
    contents,
    in_old_grids,
    numbers_read_from,
    replaced_step,
    with_rest_of,
)
from ._library import decode, encode
from ._locations import as_text, is_url
from ._output import Fields, OutputGrid, OutputParticles, PlannedStep
from ._overwriting import Overwrite
from ._particles import ParticleSet
from ._planning import GEOMETRY, OtherMesh, Plan, is_xarray_dataset, own_attributes, own_patch
from ._ranks import Communicator, Ranks
from ._sharing import Shares
from ._unstructured import MeshPiece, UnstructuredMesh
from ._values import TOLERANCES, as_attributes, as_settings, in_context, with_defaults
from ._variable import Variable
from ._writer import OpenWriter, Output, is_field_option

if TYPE_CHECKING:
    import xarray

    Labelled = xarray.Dataset | xarray.DataArray

Grids = (
    Fields
    | OutputGrid
    | OtherMesh
    | Sequence[OutputGrid | Grid | OtherMesh]
    | Mapping[str, Grid | OtherMesh]
    | Field
    | Variable
    | ParticleSet
    | Sequence[Step]
    | None
)
Particles = Mapping[str, Fields | NDArray[Any] | OutputParticles | ParticleSet] | ParticleSet | None


class WriteStatistics(NamedTuple):
    """Of the steps of one call, the same on every rank."""

    raw_bytes: int
    stored_bytes: int
    seconds: float


class Writer:
    """Writes steps to a dataset, from one process unless there is a communicator `comm`.

    Making it, write(), write_async(), wait() and the normal end of a `with` block are collective,
    and raise the same error on every rank or on none. After an error the dataset is as it was,
    unless the message says that the step is committed.

    mode: for a dataset that exists, "create" refuses, "append" adds and "overwrite" replaces.
    attributes: of the dataset.
    options: the command line's, with underscores. Those of fields are defaults for all of them,
        except that the field "position" of particles, blocks and unstructured meshes has
        position_tolerance. They reach a variable only if it is no coordinate, and has two or more
        axes or 256 or more values. keep=N holds only the last N steps.
    """

    _patch: Sequence[int] = ()
    """As x, y, z."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        comm: Communicator | None = None,
        mode: str = "create",
        attributes: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> None:
        self._ranks = Ranks(comm)
        self._lock = threading.RLock()
        self._in_call = False
        self._may_be_under_way = False
        with self._ranks.together():
            if is_url(as_text(path)):
                raise InvalidArgumentError("a dataset is written to a directory, not to a URL")
            if as_text(path).lower().endswith(".idx"):
                raise InvalidArgumentError("IDX is written by `wavepatch convert`, not from Python")
            self._path = Path(as_text(path)).absolute()
            self._repeat = options.get("repeat")
            self._appends = mode == "append"
            self._attributes = as_attributes(attributes)
            self._was_given_attributes = attributes is not None
            position_tolerance = options.pop("position_tolerance", None)
            settings = as_settings(options)
            of_fields = [name for name in settings if is_field_option(name, settings[name])]
            self._defaults = {name: options[name] for name in of_fields}
            self._of_positions = with_defaults(
                {"tolerance": position_tolerance}, self._defaults, is_position=True
            )
            own = {name: text for name, text in settings.items() if name not in of_fields}
            self._cuts_rows_anew = (
                bool(options.get("files")) or options.get("partition_factor") is not None
            )
            chosen = self._ranks.library.call(
                "make_options", mode=mode, settings=own, attributes=self._attributes
            )
        self._patch = chosen.result
        self._writer = OpenWriter(chosen, self._ranks.handle, os.fsencode(path))
        self._overwrite = Overwrite(as_text(path)) if mode == "overwrite" else None

    @property
    def last_step(self) -> int | None:
        """The highest step number in the dataset, counting one that is under way."""
        with self._lock:
            return self._writer.last_step()

    def write(
        self,
        fields: "Grids | Labelled" = None,
        *,
        particles: Particles = None,
        variables: Mapping[str, Any] | None = None,
        step: int | None = None,
        time: float | None = None,
        attributes: Mapping[str, Any] | None = None,
        **geometry: Any,
    ) -> WriteStatistics:
        """Writes and commits a step, or all steps of a dataset or of xarray's time together.

        fields: arrays by name; one or more of OutputGrid, OutputAmr, OutputCurvilinear,
            OutputBlock and OutputUnstructured; a Dataset, Step, mesh, Block, MeshPiece, Field or
            ParticleSet that was read; or xarray's Dataset or DataArray.
        particles: by the name of a set, arrays by name, a structured array or a ParticleSet.
        variables: by name, numbers, text, arrays of any shape, or OutputVariables. Numbers and 1D
            arrays may also stand among the fields.
        step, time: by default those that `fields` has; else the number after the last, and that.
        geometry: OutputGrid's shape, start, origin, spacing, coordinates and direction.
        """
        with self._one_call():
            plan, count = self._plan(fields, particles, step, time, attributes, geometry, variables)
            return self._write_steps(plan, count, may_return_early=False)

    def write_async(
        self,
        fields: "Grids | Labelled" = None,
        *,
        particles: Particles = None,
        variables: Mapping[str, Any] | None = None,
        step: int | None = None,
        time: float | None = None,
        attributes: Mapping[str, Any] | None = None,
        **geometry: Any,
    ) -> None:
        """As write(), but returns once the arrays are free. The next call reports a failure.

        A call with several steps is not asynchronous: it returns when they are committed.
        """
        with self._one_call():
            plan, count = self._plan(fields, particles, step, time, attributes, geometry, variables)
            self._write_steps(plan, count, may_return_early=True)

    def wait(self) -> WriteStatistics | None:
        """Waits until the step that is under way, if any, is committed."""
        with self._one_call():
            summary = self._writer.wait()
        return WriteStatistics(*summary) if summary else None

    def close(self) -> None:
        """Finishes the last step, and lets another writer in.

        It is not collective. So with `comm`, a failure that wait() has not raised is printed, and
        the process exits with a failure status. The same holds for any writer that is not closed.
        """
        with self._one_call():
            self._overwrite = None
            self._writer.close()

    def __enter__(self) -> "Writer":
        return self

    def __exit__(self, raised: type[BaseException] | None, *_: object) -> None:
        with contextlib.closing(self):
            if raised is None:
                self.wait()

    @contextlib.contextmanager
    def _one_call(self) -> Iterator[None]:
        with self._lock:
            if self._in_call:
                raise BusyError("a signal handler cannot use a writer that is in a call")
            try:
                self._in_call = True
                yield
            finally:
                self._in_call = False

    def _plan(
        self,
        fields: Any,
        particles: Particles,
        step: int | None,
        time: float | None,
        attributes: Mapping[str, Any] | None,
        geometry: Mapping[str, Any],
        variables: Mapping[str, Any] | None = None,
    ) -> tuple[Plan, int]:
        """Also returns the number of steps, which is the same on every rank."""
        self._wait_if_continued(fields)
        with self._ranks.together() as planning:
            has_steps = self._writer.last_step() is not None  # It raises if the writer is closed.
            is_lossy = any(self._defaults.get(name) for name in TOLERANCES)
            plan = Plan(step, time, particles, attributes, self._repeat, variables, is_lossy)
            stored = open(self._path).attributes if self._appends and own_attributes(fields) else {}
            earlier = None
            if has_steps and is_xarray_dataset(fields):
                earlier = EarlierSteps(open(self._path), self._repeat in ("replace", "rewind"))
            plan.take(fields, geometry, stored | self._attributes, earlier)
            if plan.count > 1:
                planning.notes.append(plan.count)
        if len(counts := sorted(set(planning.notes))) > 1:
            raise InvalidArgumentError(f"the ranks differ in their number of steps: {counts}")
        return plan, max(counts, default=1)

    def _wait_if_continued(self, fields: Any) -> None:
        """xarray's steps go on from the last, which has to be committed to be read."""
        if not self._may_be_under_way:
            return
        with self._ranks.together() as continuing:
            continuing.notes += [True] * is_xarray_dataset(fields)
        if continuing.notes:
            self._writer.wait()

    def _write_steps(self, plan: Plan, count: int, may_return_early: bool) -> WriteStatistics:
        self._may_be_under_way |= may_return_early
        overwriting = self._is_overwriting()

        def describe(index: int) -> Output:
            return self._describe_step(plan, index, overwriting, in_series=count > 1)

        return WriteStatistics(*self._writer.write_steps(count, describe, may_return_early))

    def _is_overwriting(self) -> bool:
        """Whether the next commit deletes the old steps."""
        return self._overwrite is not None and self._writer.last_step() is None

    def _describe_step(
        self, plan: Plan, index: int, overwriting: bool, in_series: bool = False
    ) -> Output:
        ranks = self._ranks
        with ranks.together() as loading:
            step = plan.step(index)
            step.grids = [replace(grid, fields=as_outputs(grid.fields)) for grid in step.grids]
            step.curvilinear = [*map(with_outputs, step.curvilinear)]
            step.variables = {**as_variables(step.variables)}
            replacing = overwriting or self._repeat == "replace"
            read = numbers_read_from(self._path, step) if replacing else set()
            if read or plan.has_stamps:
                loading.notes.append([step.number, bool(read)])
        # A rank that has nothing of a copied step takes its number and time from the others.
        own = _first_known([step.number, *(note[0] for note in loading.notes)])
        number = plan.number(index, own, self._writer.last_step())
        if in_place := any(note[1] for note in loading.notes):
            if not in_series:
                self._writer.wait()  # The step under way may be the one that is replaced.
            step = self._with_rest(step, read, number, overwriting)
        with ranks.together() as sharing:
            if not step.is_labelled:
                drop_labels(step)
            shares = Shares(step if ranks.size > 1 else PlannedStep([], {}))
            if shares.keys or plan.has_stamps or read:
                sharing.notes.append([ranks.rank, shares.keys, step.time])
        with ranks.together() as describing:
            shares.divide(ranks.rank, [(rank, keys) for rank, keys, _ in sharing.notes])
            time = _first_known([step.time, *(note[2] for note in sharing.notes)])
            output = Output(ranks.library, number, time, as_attributes(step.attributes))
            self._add_meshes(output, step, shares)
            for name, variable in step.variables.items():
                add_variable(output, name, shares.of_variable(name, variable), self._defaults)
            if self._overwrite and overwriting and not in_series:
                self._overwrite.refuse_if_read()
            if in_place and overwriting:
                self._refuse_losing_attributes()
            describing.notes += output.protect_missing_samples()
        if describing.notes:
            output.make_exact(describing.notes)
        return output

    def _add_meshes(self, output: Output, step: PlannedStep, shares: Shares) -> None:
        for grid in step.grids:
            add_grid(output, shares.of_grid(grid), self._defaults, self._patch_of)
        for mesh in step.amr:
            with in_context(f"AMR mesh {mesh.name!r}"):
                part = shares.of_amr(mesh.name)
                own_part = share_of(mesh, *part) if isinstance(mesh, AmrMesh) else mesh
                defaults = {} if isinstance(mesh, KeptAmr) else self._defaults
                add_amr(output, own_part, defaults)
        for blocks in step.curvilinear:
            with in_context(f"curvilinear mesh {blocks.name!r}"):
                own_blocks = shares.of_curvilinear(blocks)
                add_curvilinear(output, own_blocks, self._defaults, self._of_positions)
        for cells in step.unstructured:
            is_kept = isinstance(cells, KeptUnstructured)
            options = ({}, {}) if is_kept else (self._defaults, self._of_positions)
            is_whole = False
            if isinstance(cells, UnstructuredMesh):
                own, parts = shares.of_unstructured(cells.name)
                cells = cells.read(part=own, parts=parts)
                is_whole = parts == self._ranks.size
            piece = piece_to_copy(cells, is_whole) if isinstance(cells, MeshPiece) else cells
            with in_context(f"unstructured mesh {piece.name!r}"):
                add_unstructured(output, piece, *options)
        for name, given in step.particles.items():
            is_kept = isinstance(given, KeptParticles)
            options = ({}, {}) if is_kept else (self._defaults, self._of_positions)
            with in_context(f"particles {name!r}"):
                own, parts = shares.of_particles(name)
                is_whole = parts == self._ranks.size and not self._cuts_rows_anew
                particles = as_particles(given, own, parts, is_whole)
                add_particles(output, name, particles, *options)

    def _patch_of(self, shape: Sequence[int]) -> tuple[int, ...]:
        points = [*reversed(shape), 1, 1][:3]
        patch = self._ranks.library.call("patch_of_grid", points=points, option=self._patch).result
        return tuple(reversed(patch[: len(shape)]))

    def _with_rest(
        self, step: PlannedStep, read: set[int], number: int, overwriting: bool
    ) -> PlannedStep:
        """Adds what no rank gives of the step that `step` was read from, if it replaces that."""
        with self._ranks.together() as given:
            if old := replaced_step(self._path, read, number, overwriting):
                step = in_old_grids(step)
            given.notes += contents(step)
        with self._ranks.together():
            return with_rest_of(old, step, set(given.notes)) if old else step

    def _refuse_losing_attributes(self) -> None:
        if not self._was_given_attributes and (lost := list(open(self._path).attributes)):
            raise InvalidArgumentError(
                f"overwriting the dataset with its own data would delete its attributes {lost}; "
                "open the writer with attributes=dataset.attributes to keep them, or with "
                "attributes={} to drop them"
            )


def _first_known(values: Sequence[Any]) -> Any:
    return next((value for value in values if value is not None), None)


def write(
    path: str | os.PathLike[str],
    fields: "Grids | Labelled" = None,
    *,
    particles: Particles = None,
    variables: Mapping[str, Any] | None = None,
    step: int | None = None,
    time: float | None = None,
    comm: Communicator | None = None,
    mode: str = "create",
    attributes: Mapping[str, Any] | None = None,
    **options: Any,
) -> WriteStatistics:
    """One call of a Writer's write(). It takes what both take; attributes are the dataset's."""
    geometry = {name: options.pop(name) for name in GEOMETRY if name in options}
    with Ranks(comm).together() as ranks:
        # A dataset that is added to keeps its attributes. Those that differ go to the new steps.
        exists = mode == "append" and Path(as_text(path), "manifest.json").exists()
        brought = {} if exists else own_attributes(fields)
        patch = None if geometry else own_patch(fields)
        if brought or patch:
            ranks.notes.append([encode({"attributes": brought}).decode(), patch])
    if ranks.notes:
        text, patch = ranks.notes[0]
        if brought := json.loads(text, object_hook=decode)["attributes"]:
            attributes = {**brought, **(attributes or {})}
        options["patch"] = patch if options.get("patch") is None else options["patch"]
    with Writer(path, comm=comm, mode=mode, attributes=attributes, **options) as writer:
        return writer.write(
            fields, particles=particles, variables=variables, step=step, time=time, **geometry
        )
