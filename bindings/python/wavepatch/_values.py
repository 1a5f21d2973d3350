"""Turns users' arrays, options and attributes into what the writer takes."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InvalidArgumentError
from ._info import Attributes, fill_as
from ._library import TypedFloat, TypedInt, typed_number
from ._writer import inherits

TOLERANCES = ("tolerance", "relative_tolerance", "pointwise_tolerance")


@contextlib.contextmanager
def in_context(what: str) -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError) as error:
        raise InvalidArgumentError(f"{what}: {error}") from error


def stored_type(dtype: np.dtype[Any]) -> np.dtype[Any]:
    kind, width = dtype.kind, dtype.itemsize
    if kind not in "biufc" or width > (16 if kind == "c" else 8):
        raise InvalidArgumentError(
            f"samples are integers, or real or complex floats of up to 64 bits, not {dtype}"
        )
    return np.dtype("u1" if kind == "b" else f"{kind}{max(width, 4) if kind == 'f' else width}")


def as_samples(values: Any, fill: Any) -> NDArray[Any]:
    """The array itself, in whatever order it lies, unless its values have to be converted."""
    array = np.asanyarray(values)
    is_integer, stored = array.dtype.kind in "biu", stored_type(array.dtype)
    array = array.astype(stored, copy=False)
    if np.ma.is_masked(array):
        if fill is None and is_integer:
            raise InvalidArgumentError("masked integers need the option fill")
        if is_integer and not np.iinfo(stored).min <= int(fill) <= np.iinfo(stored).max:
            raise InvalidArgumentError(f"the fill value {fill} is not a value of type {stored}")
        array = np.ma.filled(array, fill_as(stored, np.nan if fill is None else fill))
    return np.require(np.asarray(array), requirements="A")


def _text(name: str, value: Any) -> str:
    plain = value.tolist() if isinstance(value, np.generic | np.ndarray) else value
    if isinstance(plain, bool):
        return "on" if plain else "off"
    if isinstance(plain, list | tuple):
        # A patch is a shape, so it comes in NumPy's order; the library's is x, y, z.
        return ",".join(map(str, reversed(plain) if name == "patch" else plain))
    is_count = isinstance(plain, float) and plain.is_integer() and 0 < plain < 2**53
    return str(int(plain) if is_count else plain)


def as_settings(options: Mapping[str, Any]) -> dict[str, str]:
    """Options as text. None stands for the default."""
    return {name: _text(name, value) for name, value in options.items() if value is not None}


def with_defaults(
    options: Mapping[str, Any], defaults: Mapping[str, Any], is_position: bool = False
) -> dict[str, Any]:
    """A field's own options, and those of the writer's defaults that hold for it."""
    own = tuple(options)
    return {name: defaults[name] for name in defaults if inherits(name, own, is_position)} | {
        **options
    }


def _as_list(value: Any) -> NDArray[Any] | list[str] | None:
    """None unless it is numbers of any shape, or a list of text."""
    items = np.asarray(value, object)
    if items.ndim == 1 and items.size and all(isinstance(item, str) for item in items):
        return [*map(str, items)]
    if items.size and not all(
        isinstance(x, int | float | np.number | np.bool_) for x in items.flat
    ):
        return None
    array = np.array(value)
    if array.dtype.kind not in "biuf" or array.dtype.itemsize > 8 or np.ma.is_masked(value):
        return None
    # NumPy rounds integers to floats where no one type holds them all.
    if any(
        isinstance(x, int) and x != y
        for x, y in zip(items.flat, array.ravel().tolist(), strict=True)
    ):
        return None
    return array.astype(stored_type(array.dtype))


def _as_attribute(value: Any) -> Any:
    """None if it cannot be stored."""
    if isinstance(value, np.generic | np.ndarray) and value.ndim == 0:
        value = None if value.dtype.kind in "Mm" else value.item()
    if isinstance(value, list | tuple | range | np.ndarray):
        return _as_list(value)
    if isinstance(value, TypedInt | str | float):
        return value
    return int(value) if isinstance(value, int) and -(2**63) <= value < 2**63 else None


def as_attributes(given: Mapping[str, Any] | None) -> Attributes:
    attributes: Attributes = {}
    for name, value in (given or {}).items():
        if not isinstance(name, str):
            raise InvalidArgumentError(f"an attribute's name is text, not {name!r}")
        with in_context(f"attribute {name!r}"):
            plain = _as_attribute(value)
            texts = plain if isinstance(plain, list) else [plain] * isinstance(plain, str)
            "".join([name, *texts]).encode()
        if plain is None:
            raise InvalidArgumentError(
                f"attribute {name!r} is neither text, a float, a 64-bit integer, nor a list of "
                f"one of these: {value!r:.60}; leave it out, or turn it into text"
            )
        attributes[name] = plain
    return attributes


def _is_narrow_number(value: Any) -> bool:
    if not isinstance(value, np.number | np.ndarray) or value.ndim != 0:
        return False
    return value.dtype.kind in "iuf" and value.dtype.name not in ("int64", "float64")


def attributes_from_xarray(given: Mapping[Any, Any]) -> Attributes:
    """Numbers keep their types, since that of a scale_factor decides the type of the values."""
    typed = dict(given)
    for name, value in given.items():
        if isinstance(value, bytes):
            with in_context(f"attribute {name!r}"):
                typed[name] = value.decode()
        elif _is_narrow_number(value):
            typed[name] = typed_number(value.astype(stored_type(value.dtype)))
    return as_attributes(typed)


def attributes_for_xarray(attributes: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: np.dtype(value.dtype_name).type(value)
        if isinstance(value, TypedFloat | TypedInt)
        else value
        for name, value in attributes.items()
    }
