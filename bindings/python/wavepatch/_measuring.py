"""Choosing a tolerance, and checking what it has done."""

import json
import operator
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ._comparison import Comparison, FieldComparison
from ._errors import InvalidArgumentError
from ._library import Reply, serial
from ._measured_inputs import MeasuredInput, as_input
from ._measuring_command import needs_command, run_command
from ._sweep import FieldSweep, Slice, Sweep, Trial
from ._values import TOLERANCES, as_settings, in_context

__all__ = [
    "Comparison",
    "FieldComparison",
    "FieldSweep",
    "Slice",
    "Sweep",
    "Trial",
    "compare",
    "sweep",
]

_SLICES = 6


def sweep(
    data: Any,
    *,
    tolerance: float | Iterable[float] = (),
    relative_tolerance: float | Iterable[float] = (),
    pointwise_tolerance: float | Iterable[float] = (),
    fields: str | Iterable[str] = (),
    steps: int | Iterable[int] | None = None,
    sample: int | None = 2**24,
    codec: str | None = None,
    fill: float | None = None,
    patch: int | Sequence[int] | None = None,
    threads: int = 0,
) -> Sweep:
    """Compresses each field of floats at several tolerances, and measures the size and the errors.

    data: an array, OutputParticles, anything that write() takes, or a path.
    tolerance, relative_tolerance, pointwise_tolerance: those to try. With none, they are relative,
    1e-1 to 1e-6.
    fields, steps: the names and the numbers of those to take. The default is all.
    sample: about how many values to compress at each tolerance. None is all of them.
    codec, fill, patch: as for write().
    """
    names, numbers = _names(fields), _numbers(steps)
    with in_context("the tolerances"):
        tolerances = [(one, 0.0, 0.0) for one in _floats(tolerance)]
        tolerances += [(0.0, one, 0.0) for one in _floats(relative_tolerance)]
        tolerances += [(0.0, 0.0, one) for one in _floats(pointwise_tolerance)]
    if sample is not None and sample < 1:
        raise InvalidArgumentError("the sample is 1 value or more, or None for all")
    options = {"codec": codec, "fill": fill, "patch": patch}
    if needs_command(data):
        words = [f"--{name}={text}" for name, text in as_settings(options).items()]
        words += [f"--sample={sample or 'all'}", f"--threads={threads}"]
        for numbers_of_trial in tolerances:
            named = zip(TOLERANCES, numbers_of_trial, strict=True)
            words += [f"--{name.replace('_', '-')}={one}" for name, one in named if one]
        return Sweep(run_command("sweep", [data], names, numbers, words))
    given = as_input(data, "the input")
    reply = _call(
        "sweep",
        [given],
        fields=names,
        steps=numbers,
        tolerances=tolerances,
        settings=as_settings(options | {"patch": given.patch if patch is None else patch}),
        sample=sample or 0,
        threads=threads,
        slices=_SLICES,
    )
    slices = [raw and _slice_of(reply, raw) for raw in reply.result["slices"]]
    return Sweep(json.loads(reply.result["report"]), slices)


def compare(
    a: Any, b: Any, *, fields: str | Iterable[str] = (), steps: int | Iterable[int] | None = None
) -> Comparison:
    """Measures how far two inputs are apart. The result is true if they agree within their bounds.

    a, b: each an array, OutputParticles, anything that write() takes, or a path.
    fields, steps: the names and the numbers of those to compare. The default is all.
    """
    names, numbers = _names(fields), _numbers(steps)
    if needs_command(a) or needs_command(b):
        return Comparison(run_command("compare", [a, b], names, numbers, []))
    inputs = [as_input(a, "the first input"), as_input(b, "the second input")]
    return Comparison(json.loads(_call("compare", inputs, fields=names, steps=numbers).result))


def _call(name: str, inputs: Sequence[MeasuredInput], **arguments: Any) -> Reply:
    def step_for(code: int) -> int | None:
        index, side = divmod(code, 2)
        return inputs[side].open(index).value

    for argument, given in zip(("first", "second"), inputs, strict=False):
        arguments[argument] = given.description()
    return serial().call(name, None, step_for, **arguments)


def _names(fields: str | Iterable[str]) -> list[str]:
    return [fields] if isinstance(fields, str) else list(fields)


def _floats(given: Any) -> list[float]:
    return [*map(float, given if np.iterable(given) else [given])]


def _numbers(steps: Any) -> list[int] | None:
    if steps is None:
        return None
    with in_context("the steps"):
        numbers = sorted({*map(operator.index, steps if np.iterable(steps) else [steps])})
    if not numbers:
        raise InvalidArgumentError("no step is chosen; None chooses all")
    return numbers


def _slice_of(reply: Reply, raw: dict[str, Any]) -> Slice:
    places, values, differences = (
        reply.memory(*raw[name]).view(np.float64) for name in ("places", "values", "differences")
    )
    shape = (-1, raw["width"]) if raw["width"] else (len(values),)
    return Slice(
        raw["caption"],
        raw["trial"],
        raw["bound"],
        values.reshape(shape),
        differences.reshape(shape),
        None if raw["width"] else places.reshape(len(values), 2),
    )
