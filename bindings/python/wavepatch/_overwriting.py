"""Keeps a writer from deleting steps that its own program is still going through."""

from pathlib import Path
from weakref import WeakValueDictionary

from ._errors import InvalidArgumentError
from ._locations import folder_of, is_url

_pending: WeakValueDictionary[Path, "Overwrite"] = WeakValueDictionary()


class Overwrite:
    """Lives from the opening of an overwriting writer to its first step, which deletes the rest."""

    def __init__(self, path: str) -> None:
        self._path = Path(path).resolve()
        self._was_read = False
        _pending[self._path] = self

    def refuse_if_read(self) -> None:
        was_read, self._was_read = self._was_read, False
        if was_read:
            raise InvalidArgumentError(
                f"{str(self._path)!r} is being read, and overwriting it would delete its other "
                "steps; write to another name, append with repeat='replace', or read all that "
                "you need before the writer is opened"
            )


def note_reading(location: str, steps: int) -> None:
    if not _pending or steps < 2 or is_url(location):
        return
    if overwrite := _pending.get(Path(folder_of(location)).resolve()):
        overwrite._was_read = True
