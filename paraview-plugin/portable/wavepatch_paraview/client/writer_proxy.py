"""Makes a script fail if its data is not saved, since ParaView would only print an error."""

from __future__ import annotations

import traceback
from typing import TYPE_CHECKING, Any, ClassVar

from .. import partner

if TYPE_CHECKING:
    from .session import Session


class WriterProxy:
    """SaveData raises an exception. Otherwise the exit status is 1, unless the script has read
    ErrorMessage."""

    _unread_failures: ClassVar[int] = 0

    def __init__(self, session: Session, proxy: Any) -> None:
        self._session = session
        self._id = proxy.GetGlobalID()
        self._has_unread_failure = False
        # Scripts then call these. The garbage collector must not clear the attributes either.
        self._attributes = vars(proxy)
        self._attributes |= {
            "UpdatePipeline": self._write,
            "UpdatePropertyInformation": self._read_message,
        }

    def _write(self, *time: float) -> None:
        proxy = self._session.find(self._id)
        # ParaView cannot pass a time to a writer in Python.
        proxy.GetProperty("Time").SetElements(time, len(time))
        proxy.UpdateProperty("Time")
        type(proxy).UpdatePipeline(proxy)
        self._has_unread_failure = (
            False  # An earlier one can no longer be read, so it stays counted.
        )
        proxy.UpdatePropertyInformation(proxy.GetProperty("ErrorMessage"))
        cause = proxy.GetProperty("ErrorMessage").GetElement(0)
        if not cause:
            return
        if any(frame.name == "SaveData" for frame in traceback.extract_stack(limit=4)):
            raise RuntimeError(
                f"Cannot write {proxy.GetProperty('FileName').GetElement(0)!r}: {cause}"
            )
        self._count_failures(1)

    def _read_message(self, *which: Any) -> None:
        proxy = self._session.find(self._id)
        type(proxy).UpdatePropertyInformation(proxy, *which)
        if self._has_unread_failure:
            self._count_failures(-1)

    def _count_failures(self, more: int) -> None:
        self._has_unread_failure = more > 0
        WriterProxy._unread_failures += more
        partner.library().call("set_exit_failure", fails=WriterProxy._unread_failures > 0)
