"""Files that only the command `wavepatch` reads are measured by it."""

import json
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ._errors import InvalidArgumentError, NotFoundError, UnsupportedError
from ._locations import as_text, is_url
from ._measured_inputs import is_path, names_dataset


def _paths_of(given: Any) -> list[str]:
    """Empty unless it is a path, or a list of them."""
    items = given if isinstance(given, list | tuple) else [given]
    return [*map(as_text, items)] if all(map(is_path, items)) else []


def needs_command(given: Any) -> bool:
    paths = _paths_of(given)
    if not is_path(given):
        return bool(paths)
    return not names_dataset(paths[0]) and Path(paths[0]).suffix.lower() != ".npy"


def _steps_option(numbers: Sequence[int]) -> str:
    if len(numbers) == 1:
        return f"--step={numbers[0]}"
    stride = numbers[1] - numbers[0]
    if list(numbers) != [*range(numbers[0], numbers[-1] + 1, stride)]:
        raise InvalidArgumentError("the steps of such a file have to be evenly spaced, as a range")
    return f"--steps={numbers[0]}:{numbers[-1]}:{stride}"


def run_command(
    name: str,
    inputs: Sequence[Any],
    fields: Sequence[str],
    steps: Sequence[int] | None,
    options: Sequence[str],
) -> dict[str, Any]:
    """Returns its report."""
    groups = [*map(_paths_of, inputs)]
    paths = [path for group in groups for path in group]
    for path in paths:
        if not is_url(path) and not Path(path).exists():
            raise NotFoundError(f"{path!r} does not exist")
    file = next(_paths_of(given)[0] for given in inputs if needs_command(given))
    advice = "open it in Python, as with xarray.open_dataset(), or convert it to a dataset"
    if not all(groups):
        raise UnsupportedError(f"{file!r} can be compared only with another path; {advice}")
    has_dataset = any(len(group) == 1 and names_dataset(group[0]) for group in groups)
    if len(groups) == 2 and len(paths) > 2 and not has_dataset:
        raise InvalidArgumentError("a series of files is compared with one dataset")
    if (program := shutil.which("wavepatch")) is None:
        raise UnsupportedError(f"only the command wavepatch reads {file!r}; install it, {advice}")
    words = [program, name, "--json", *options, *(f"--field={field}" for field in fields)]
    words += [_steps_option(steps)] if steps else []
    # A path must not pass for an option.
    words += [f"./{path}" if path.startswith("-") else path for path in paths]
    done = subprocess.run(words, capture_output=True, encoding="utf-8", errors="replace")
    if not done.stdout:
        said = done.stderr.strip().removeprefix("wavepatch: ")
        raise InvalidArgumentError(said or f"{program} ended with the status {done.returncode}")
    report: dict[str, Any] = json.loads(done.stdout)
    return report
