"""Removes steps from a dataset."""

import operator
import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ._errors import InvalidArgumentError
from ._library import serial
from ._locations import as_text

_HIGHEST_NUMBER = 2**63 - 1


class Removal(NamedTuple):
    """What remove() has done, or would do.

    left_bytes: the size of the files that still take room, since they have other links or a
        damaged step may share them.
    """

    steps: list[int]
    remaining_steps: int
    freed_bytes: int
    left_bytes: int


def remove(
    path: "str | os.PathLike[str]", steps: "int | Iterable[int]", *, dry_run: bool = False
) -> Removal:
    """Removes steps in one commit, and deletes their files. One process calls it.

    steps: a step's number, or several, which the dataset must all have; or a range of numbers, of
        which it must have some. A range whose stride passes over none of several steps is refused
        as a likely mistake.
    dry_run: changes nothing, and tells what would be removed.
    """
    arguments = {"path": os.fsencode(as_text(path)), "dry_run": bool(dry_run)}
    if isinstance(steps, range) and steps:
        rising = steps if steps.step > 0 else steps[::-1]
        # Not its last member, since the steps beyond that show whether the stride passes over any.
        last = min(max(steps.stop - 1, steps.start), _HIGHEST_NUMBER)
        bounds = {"first": rising[0], "last": last, "stride": rising.step}
        reply = serial().call("remove_range_of_steps", **bounds, **arguments)
    else:
        reply = serial().call("remove_listed_steps", steps=_as_numbers(steps), **arguments)
    return Removal(*reply.result)


def _as_numbers(steps: Any) -> list[int]:
    is_several = isinstance(steps, Iterable) and getattr(steps, "ndim", 1) != 0
    if isinstance(steps, (str, bytes, Mapping)) or not is_several:
        return [_as_number(steps)]
    return [*map(_as_number, steps)]


def _as_number(step: Any) -> int:
    # A mask of True and False would stand for the steps 1 and 0.
    if isinstance(step, (bool, np.bool_)) or not hasattr(type(step), "__index__"):
        raise InvalidArgumentError(
            f"steps are given by their numbers, as integers or a range, not as {step!r}"
        )
    return operator.index(step)
