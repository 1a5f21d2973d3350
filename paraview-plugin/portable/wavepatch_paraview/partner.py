"""Calls the library, which calls back. library/paraview/partner.hpp is the other side."""

from __future__ import annotations

import ctypes
import functools
import json
import platform
import traceback
from pathlib import Path
from typing import Any

from vtkmodules.vtkCommonCore import vtkOutputWindow

from ._errors import Error, UnsupportedError
from ._library import Library, Reply, decode, encode


@functools.cache
def library() -> Library:
    name = f"{platform.system()}-{platform.machine()}".lower()
    name = name.replace("darwin", "macos").replace("amd64", "x86_64")
    folder = Path(__file__).parent / "libraries"
    if not (folder / name).is_dir():
        others = ", ".join(sorted(path.name for path in folder.iterdir()))
        raise UnsupportedError(f"the plugin has no library for {name}, only for {others}")
    return Library(f"libraries/{name}/libwavepatch")


def call(name: str, on: Reply | None, *partners: object, **arguments: Any) -> Reply:
    """The library's questions go to the first of the partners that has a method of their name."""
    answer = ctypes.c_char_p()

    def reply_to(question: int) -> int | None:
        method, *values = json.loads(ctypes.string_at(question), object_hook=decode)
        partner = next(one for one in partners if hasattr(one, method))
        try:
            answer.value = encode({"result": getattr(partner, method)(*values)})
        # The library has to go on, or the other ranks would wait for this one.
        except MemoryError:
            answer.value = encode({"error": "out of memory; choose a higher Level or fewer arrays"})
        except Error as error:
            answer.value = encode({"error": str(error)})
        except Exception:
            answer.value = encode({"error": f"the plugin failed:\n{traceback.format_exc()}"})
        return ctypes.c_void_p.from_buffer(answer).value

    return library().call(name, on, reply_to, **arguments)


def report_error(source: str, message: str) -> None:
    vtkOutputWindow.GetInstance().DisplayErrorText(f"{source}: {message}\n")


def warn(source: str, message: str) -> None:
    vtkOutputWindow.GetInstance().DisplayWarningText(f"{source}: {message}\n")
