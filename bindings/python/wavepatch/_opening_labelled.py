"""Shows labelled steps as one xarray Dataset, which xarray decodes as it does a NetCDF file."""

import functools
import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import xarray
from xarray.backends import AbstractDataStore

from ._dataset import Dataset, Step
from ._dimensions import role_of
from ._errors import InvalidArgumentError
from ._joining import join
from ._locations import folder_of
from ._provenance import ENCODING_KEY, ArrayNote, DatasetNote, common
from ._stacking import Choice, Run, Surveyed
from ._values import attributes_for_xarray


def is_labelled(step: Step) -> bool:
    """Whether its arrays say all about themselves, as those from NetCDF and xarray do."""
    raw = step._raw
    grids = [*raw["grids"], *(block for mesh in raw["curvilinear"] for block in mesh["blocks"])]
    if grids:
        return any(field["labels"][0] for grid in grids for field in grid["fields"])
    if raw["amr"] or raw["unstructured"] or raw["particles"] or raw["unreadable"]:
        return False
    over_time = [one._labels for one in step.variables.values() if not one.is_constant]
    return not over_time or any(
        one.is_coordinate or one.step_dimension != "time" for one in over_time
    )


class _Store(AbstractDataStore):
    """Unlike a Dataset, it may have characters whose name is that of their first dimension."""

    def __init__(self, variables: Mapping[str, Any], attributes: Mapping[str, Any]) -> None:
        self._variables, self._attributes = variables, attributes

    def get_variables(self) -> Mapping[str, Any]:
        return self._variables

    def get_attrs(self) -> Mapping[str, Any]:
        return self._attributes


def _decoded(run: Run, attributes: Mapping[str, Any], decoding: Mapping[str, Any]) -> Any:
    of_steps = functools.reduce(common, (step["attributes"] for step in run.steps))
    store: Any = _Store(run.variables, attributes_for_xarray({**attributes, **of_steps}))
    decoded = xarray.decode_cf(store, **decoding)
    decoded.set_close(None)
    return decoded


def _runs(dataset: Dataset, steps: Sequence[Surveyed], choice: Choice) -> list[Run]:
    starts = [place for place, step in enumerate(steps) if not step["is_alike"]]
    runs = []
    for first, end in itertools.pairwise([*starts, len(steps)]):
        run = Run.of(dataset, steps[first:end], choice)
        if run.step_dimensions or choice.thinned is not None or end - first == 1:
            runs.append(run)
        else:
            # Each of these steps is a whole Dataset, which was written by itself.
            runs += [Run.of(dataset, [step], choice) for step in run.steps]
    return runs


def _joining_dimension(runs: Sequence[Run], first: Any) -> str:
    names = {name for run in runs for name in run.step_dimensions}
    if len(names) > 1:
        raise InvalidArgumentError(
            f"the steps are along the dimensions {sorted(names)}; choose steps=[...] of one"
        )
    known = first.coords.variables
    single = (name for name, values in known.items() if not values.dims)
    for candidates in names, first.dims, single:
        times = [name for name in candidates if names or role_of(name, known.get(name)) == "time"]
        if times:
            return str(min(times, key=lambda name: name != "time"))
    return "time"


def _add_notes(
    opened: Any, dataset: Dataset, steps: Sequence[Surveyed], along: str, level: int
) -> None:
    """So that writing it again keeps its error bounds."""
    errors = {str(name): [0.0] * len(steps) for name in opened.variables}
    for place, step in enumerate(steps):
        for name, error, coarse_error in step["errors"]:
            if name in errors:
                errors[name][place] = max(errors[name][place], coarse_error if level else error)
    times = np.ravel(opened.variables[along].values).tolist() if along in opened.variables else []
    places = {time: place for place, time in enumerate(times)}
    note = DatasetNote(
        folder_of(dataset._arguments[0]),
        tuple(step["number"] for step in steps),
        along,
        places if len(places) == len(steps) else {},
        any(map(any, errors.values())),
    )
    for name, variable in opened.variables.items():
        scale = abs(float(np.ravel(variable.encoding.get("scale_factor", 1))[0]))
        bounds = tuple(error * scale for error in errors[name])
        variable.encoding[ENCODING_KEY] = ArrayNote(note, variable.size, bounds)


def open_arrays(
    dataset: Dataset, numbers: Sequence[int], choice: Choice, decoding: Mapping[str, Any]
) -> xarray.Dataset:
    """All arrays of labelled steps; or only the variables of others, if the choice says so."""
    is_whole = choice.thinned is None
    steps = dataset._open_steps.call("survey_steps", numbers=numbers, with_fields=is_whole).result
    runs = _runs(dataset, steps, choice)
    attributes = dataset.attributes
    parts = [_decoded(run, attributes, decoding) for run in runs]
    along = _joining_dimension(runs, parts[0]) if is_whole else "time"
    opened: xarray.Dataset = parts[0]
    if len(parts) > 1:
        varying = {along, *(name for step in steps[1:] for name in step["changed"])}
        are_snapshots = is_whole and not any(along in part.dims for part in parts)
        if are_snapshots:
            varying |= {name for run in runs for name in run.variables.keys() - run.coordinates}
        counts = [
            part.sizes.get(along, len(run.steps)) for part, run in zip(parts, runs, strict=True)
        ]
        opened = join(parts, counts, along, varying)
        opened.attrs = common(attributes_for_xarray(attributes), parts[0].attrs) | opened.attrs
        if are_snapshots and along not in opened.variables:
            opened = opened.assign_coords({along: [step["time"] for step in steps]})
    if not is_whole:
        opened = opened.set_coords([name for run in runs for name in run.coordinates])
    _add_notes(opened, dataset, steps, along, choice.level)
    return opened
