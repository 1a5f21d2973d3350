"""Turns users' arrays, options and attributes into what the writer takes."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InvalidArgumentError
from ._info import Attributes
from ._writer import inherits


@contextlib.contextmanager
def in_context(what: str) -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError) as error:
        raise InvalidArgumentError(f"{what}: {error}") from error


def as_samples(values: Any, fill: Any) -> NDArray[Any]:
    """The array itself, in whatever order it lies, unless its values have to be converted."""
    array = np.asanyarray(values)
    kind, width = array.dtype.kind, array.dtype.itemsize
    if kind not in "biuf" or width > 8:
        raise InvalidArgumentError(
            f"samples are integers or floats of up to 64 bits, not {array.dtype}"
        )
    stored = np.dtype("u1" if kind == "b" else f"{kind}{max(width, 4) if kind == 'f' else width}")
    array = array.astype(stored, copy=False)
    if np.ma.is_masked(array):
        if fill is None and kind != "f":
            raise InvalidArgumentError("masked integers need the option fill")
        if kind != "f" and not np.iinfo(stored).min <= int(fill) <= np.iinfo(stored).max:
            raise InvalidArgumentError(f"the fill value {fill} is not a value of type {stored}")
        array = np.ma.filled(array, np.nan if fill is None else stored.type(fill))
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
    own = list(options)
    return {name: defaults[name] for name in defaults if inherits(name, own, is_position)} | {
        **options
    }


def as_attributes(given: Mapping[str, Any] | None) -> Attributes:
    attributes: Attributes = {}
    for name, value in (given or {}).items():
        is_single = isinstance(value, np.generic | np.ndarray) and value.size == 1
        plain = value.item() if is_single and value.dtype.kind not in "Mm" else value
        if not isinstance(name, str):
            raise InvalidArgumentError(f"an attribute's name is text, not {name!r}")
        if not isinstance(plain, str | int | float) or (
            isinstance(plain, int) and not -(2**63) <= plain < 2**63
        ):
            raise InvalidArgumentError(
                f"attribute {name!r} is neither text, a float nor a 64-bit integer: {value!r:.60}; "
                "leave it out, or turn it into text"
            )
        with in_context(f"attribute {name!r}"):
            f"{name}{plain}".encode()
        attributes[name] = int(plain) if isinstance(plain, bool) else plain
    return attributes
