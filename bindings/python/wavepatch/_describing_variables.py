"""Checks a rank's variables, and hands them to the writer."""

import copy
import math
import operator
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ._copying import as_output
from ._describing import Prepared, prepare
from ._errors import InvalidArgumentError
from ._labelled_samples import is_labelled
from ._output import OutputField, OutputVariable, boxes_of
from ._scratch import Piece
from ._sources import Source
from ._values import in_context
from ._variable import Variable
from ._writer import Output, takes_general_tolerance


def is_variable(name: Any, given: Any, grid_shape: Any) -> bool:
    """Whether something among the fields is a number, a list of numbers, or says that it is one."""
    if isinstance(given, OutputVariable | Variable):
        return True
    if len(boxes := boxes_of(given)) != 1 or boxes[0][1] is not None:
        return False
    values = boxes[0][0]
    if not hasattr(values, "ndim"):
        is_list = isinstance(values, list | tuple | range)
        if not all(map(np.isscalar, values if is_list else [values])):
            return False
        values = np.asarray(values)
    if values.ndim > 1 or getattr(values.dtype, "kind", "O") not in "biufc":
        return False
    if values.ndim == 1 and grid_shape is not None and values.size == math.prod(grid_shape):
        raise InvalidArgumentError(
            f"field {name!r} is flat, and has a value for each point; reshape it to "
            f"{tuple(grid_shape)}, or give it among the variables"
        )
    return True


def as_variables(given: Mapping[str, Any]) -> dict[str, OutputVariable]:
    variables = {}
    for name, values in given.items():
        with in_context(f"variable {name!r}"):
            name.encode()
            variables[name] = _as_variable(values)
    return variables


def _as_variable(given: Any) -> OutputVariable:
    if isinstance(given, OutputVariable):
        variable = copy.copy(given)
    elif isinstance(given, OutputField):
        variable = OutputVariable()
        vars(variable).update(vars(given))
    elif given is None:
        variable = OutputVariable()
    else:
        variable = OutputVariable(given)
    if variable.centering != "point":
        raise InvalidArgumentError("it is on no mesh, so it has no centering")
    names = [part.dims for part, _ in variable._boxes if is_labelled(part)]
    variable = as_output(variable)
    said: dict[str, Any] = {"dimensions": tuple(map(str, names[0]))} if names else {}
    variable._labels = variable._labels._replace(**(said | variable._said))
    return variable


def _shape_of(variable: OutputVariable) -> tuple[int, ...]:
    if variable.shape is not None:
        return tuple(map(operator.index, np.atleast_1d(variable.shape)))
    (part, start), *more = variable._boxes
    if more or start is not None:
        raise InvalidArgumentError("rows with a start need the shape of the whole variable")
    return tuple(np.shape(part.samples if isinstance(part, Source) else part))


def _slab(array: Any, start: Any, shape: tuple[int, ...]) -> tuple[Any, ...]:
    corner = [*map(operator.index, np.atleast_1d(() if start is None else start))]
    corner += [0] * (len(shape) - len(corner))
    if not len(corner) == array.ndim == len(shape) or any(
        not 0 <= first <= size - count
        for first, count, size in zip(corner, array.shape, shape, strict=True)
    ):
        raise InvalidArgumentError(
            f"values of the shape {array.shape} from {tuple(corner)} on do not fit into {shape}"
        )
    return corner, array.shape, array if isinstance(array, Piece) else array.ravel()


def _with_numbers(variable: OutputVariable) -> tuple[OutputVariable, list[str] | None]:
    """Characters become their bytes. Text is taken out, and an empty array stands in its place."""
    variable = copy.copy(variable)
    boxes: list[Any] = []
    for part, start in variable._boxes:
        given = part.samples if isinstance(part, Source) else part
        values = given if hasattr(given, "dtype") else np.asarray(given)
        if values.dtype.kind in "UOT":
            texts = np.asarray(given, object).ravel().tolist()
            if not all(isinstance(text, str) for text in texts):
                raise InvalidArgumentError("its values are all numbers or all text")
            if len(variable._boxes) > 1 or values.shape != _shape_of(variable):
                raise InvalidArgumentError("text is given whole")
            variable._boxes, variable._options = [(np.empty(0, np.uint8), None)], {}
            return variable, texts
        if values.dtype.kind == "S":
            if values.dtype.itemsize != 1:
                raise InvalidArgumentError("bytes are not text; decode them")
            variable._labels = variable._labels._replace(has_characters=True)
            numbers = np.asarray(values).view(np.uint8)
            part = replace(part, samples=numbers) if isinstance(part, Source) else numbers
        boxes.append((part, start))
    variable._boxes = boxes
    return variable, None


def _add(output: Output, field: Prepared, shape: tuple[int, ...], texts: list[str] | None) -> None:
    if len(kinds := {array.dtype for array, _ in field.boxes}) > 1:
        raise InvalidArgumentError(f"its rows differ in type: {sorted(map(str, kinds))}")
    arguments = field.description(1) | ({} if texts is None else {"meaning": "text"})
    slabs = [_slab(*box, shape) for box in field.boxes] if texts is None else []
    output.add_variable(shape=shape, texts=texts or [], slabs=slabs, **arguments)


def add_variable(
    output: Output, name: str, variable: OutputVariable, defaults: Mapping[str, Any]
) -> None:
    if not variable._boxes:
        return
    with in_context(f"variable {name!r}"):
        shape = _shape_of(variable)
        variable, texts = _with_numbers(variable)
    if texts is not None or not takes_general_tolerance(shape, variable._labels.is_coordinate):
        is_unknown = any(isinstance(p, Source) and p.error is None for p, _ in variable._boxes)
        defaults = {"inherited_error": defaults.get("inherited_error")} if is_unknown else {}
    for field in prepare({name: variable}, defaults, noun="variable"):
        samples: list[Any] = [
            part.samples for part, _ in variable._boxes if isinstance(part, Source)
        ]
        if any(np.shape(values) != shape for values in samples):
            field.original = None
        with in_context(f"variable {name!r}"):
            _add(output, field, shape, texts)
