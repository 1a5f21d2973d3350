"""Keeps the ranks of a communicator in step while Python prepares their data."""

import contextlib
import json
from typing import Any, Protocol

from ._errors import BY_KIND, Error, InvalidArgumentError, OutOfMemoryError, StorageError
from ._library import parallel, serial


class Communicator(Protocol):
    """Such as mpi4py's MPI.COMM_WORLD."""

    def py2f(self) -> int: ...


class Ranks:
    """The ranks of `comm`, or this process alone."""

    def __init__(self, comm: Communicator | None) -> None:
        if comm is not None and not hasattr(comm, "py2f"):
            raise InvalidArgumentError(f"comm is an mpi4py communicator, not {comm!r}")
        self.library = serial() if comm is None else parallel()
        self._comm = comm
        self.rank, self.size = self.library.call("rank_and_size", communicator=self.handle).result

    @property
    def handle(self) -> int | None:
        return None if self._comm is None else self._comm.py2f()

    def together(self) -> "Together":
        return Together(self)


class Together:
    """A collective block. A rank that left it on its own error would keep the others waiting.

    Afterwards `notes` has what all ranks have put into it, in the order of the ranks.
    """

    def __init__(self, ranks: Ranks) -> None:
        self._ranks = ranks
        self.notes: list[Any] = []

    def __enter__(self) -> "Together":
        return self

    def __exit__(self, _kind: object, failure: BaseException | None, _trace: object) -> None:
        if failure is None:
            mine = "".join(f"{json.dumps(note)}\n" for note in self.notes)
            self.notes = [*map(json.loads, self._agree(note=mine).splitlines())]
        elif isinstance(failure, Exception):
            message = str(failure).encode(errors="replace").decode()
            try:
                self._agree(mistake=(BY_KIND.index(_class_of(failure)), message))
            except Error as agreed:
                raise agreed from (None if isinstance(failure, Error) else failure)
        else:
            # Such as Ctrl-C. This rank goes on with its own exception.
            with contextlib.suppress(Error, KeyboardInterrupt):
                self._agree(interrupted=True)

    def _agree(
        self, note: str = "", mistake: tuple[int, str] | None = None, interrupted: bool = False
    ) -> str:
        """Raises one rank's mistake on all. Without any, it returns all ranks' notes."""
        reply = self._ranks.library.call(
            "agree",
            communicator=self._ranks.handle,
            note=note,
            mistake=mistake,
            interrupted=interrupted,
        )
        return str(reply.result)


def _class_of(failure: Exception) -> type[Error]:
    if type(failure) in BY_KIND and isinstance(failure, Error):
        return type(failure)
    if isinstance(failure, MemoryError):
        return OutOfMemoryError
    return StorageError if isinstance(failure, OSError) else InvalidArgumentError
