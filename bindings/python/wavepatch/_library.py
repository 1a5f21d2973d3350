"""Loads the compiled library, and calls it. library/entry.cpp is the other side.

The portable ParaView plugin has this module too, so it keeps to Python 3.9.
"""

from __future__ import annotations

import ctypes
import functools
import json
import math
import os
import threading
from collections.abc import Callable, Generator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ._errors import BY_KIND, InvalidArgumentError, OutOfMemoryError, UnsupportedError

if TYPE_CHECKING:
    from numpy.typing import NDArray

_Callback = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_int64)


class TypedFloat(float):
    """An attribute that is stored in a narrower type, which copies and xarray keep."""

    dtype_name: str


class TypedInt(int):
    """The same for an integer."""

    dtype_name: str


def typed_number(number: Any) -> TypedFloat | TypedInt:
    """From one of NumPy's."""
    typed = TypedFloat(number) if number.dtype.kind == "f" else TypedInt(number)
    typed.dtype_name = number.dtype.name
    return typed


class Reply(ctypes.c_void_p):
    """The result of a call, and the library's object if it has made one."""

    library: Library
    result: Any

    def call(self, name: str, /, **arguments: Any) -> Reply:
        return self.library.call(name, self, **arguments)

    def memory(self, address: int, size: int) -> NDArray[np.uint8]:
        """Bytes that belong to the object, which they keep alive."""
        return np.asarray(_Memory(self, address, size)) if size else np.empty(0, np.uint8)

    def __del__(self) -> None:
        if self.value:
            self.library.free(self)


class _Memory:
    def __init__(self, owner: Reply, address: int, size: int) -> None:
        self._owner = owner
        self.__array_interface__ = {
            "version": 3,
            "typestr": "|u1",
            "shape": (size,),
            "data": (address, False),
        }


class Library:
    """Python's other threads run during its calls, and Ctrl-C ends them."""

    def __init__(self, name: str) -> None:
        """`name` is relative to this file, and has no extension."""
        path = Path(__file__).absolute().parent / (name + (".dll" if os.name == "nt" else ".so"))
        loaded = ctypes.CDLL(str(path))
        pointer, text = ctypes.c_void_p, ctypes.c_char_p
        self._call = loaded.wavepatch_call
        self._call.argtypes = text, pointer, text, pointer, pointer, pointer
        self._text = loaded.wavepatch_reply_text
        self._text.restype = text
        self.free = loaded.wavepatch_reply_free
        self._call.restype = self.free.restype = None

    def call(
        self,
        name: str,
        on: Reply | None = None,
        callback: Callable[[int], int | None] | None = None,
        /,
        **arguments: Any,
    ) -> Reply:
        """Arrays are passed where they are, and must live as long as the library uses them."""
        raised: list[BaseException] = []
        # Python runs signal handlers only there, and does so whenever it runs any code.
        on_main_thread = threading.get_ident() == threading.main_thread().ident
        run_signal_handlers = _as_callback(lambda _: 1, raised) if on_main_thread else None
        function = _as_callback(callback, raised) if callback else None
        # Made first, so that it is freed even if a handler raises as the call returns.
        reply = Reply()
        reply.library = self
        self._call(
            name.encode(),
            on,
            encode(arguments),
            run_signal_handlers,
            function,
            ctypes.byref(reply),
        )
        if raised:
            try:
                raise raised[0]
            finally:
                raised.clear()  # Or the traceback would keep itself alive.
        if not reply.value:
            raise OutOfMemoryError("out of memory")
        answer = json.loads(self._text(reply), object_hook=decode)
        if answer.get("interrupted"):
            raise KeyboardInterrupt(answer["message"])  # It was another rank.
        if "error" in answer:
            raise BY_KIND[answer["error"]](answer["message"])
        reply.result = answer["result"]
        return reply


@functools.cache
def serial() -> Library:
    return Library("libwavepatch")


@functools.cache
def parallel() -> Library:
    try:
        return Library("libwavepatch_mpi")
    except OSError as error:
        raise UnsupportedError(
            "writing with a communicator needs a wavepatch that was built from source, after "
            f"your MPI was installed; a wheel writes from one process ({error})"
        ) from error


def _as_callback(function: Callable[[int], int | None], raised: list[BaseException]) -> Any:
    """ctypes would print an exception and drop it, so this keeps it and returns null.

    A signal handler may raise on the very first instruction. Only a generator is inside its `try`
    by then.
    """

    def serve() -> Generator[int | None, int, None]:
        result = None
        try:
            while True:
                result = function((yield result))
        except GeneratorExit:
            return
        except BaseException as error:
            raised.append(error)
        while True:
            yield None

    server = serve()
    next(server)
    if raised:
        raise raised.pop()
    return _Callback(server.send)


def _plain(value: Any) -> Any:
    """As library/values.hpp describes it."""
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and value.ndim == 0):
        value = value.item()
    if isinstance(value, bytes):
        return list(value)
    if isinstance(value, float) and not math.isfinite(value):
        return {"real": f"{'-' if math.copysign(1, value) < 0 else ''}{abs(value)}"}
    if isinstance(value, np.ndarray) or hasattr(value, "place_in_file"):
        return _plain_array(value)
    if isinstance(value, (list, tuple)):
        return [*map(_plain, value)]
    if isinstance(value, dict):
        return [*map(_plain, value.items())]
    if value is None or isinstance(value, (str, int, float)):
        return value
    if hasattr(value, "__index__"):
        return value.__index__()
    if hasattr(value, "__float__"):
        return _plain(float(value))
    raise InvalidArgumentError(f"a {type(value).__name__} is neither text nor a number")


def _plain_array(array: Any) -> dict[str, Any]:
    is_complex = array.dtype.kind == "c"
    part = np.finfo(array.dtype).dtype if is_complex else array.dtype
    form = {"type": part.name, "shape": array.shape + (2,) * is_complex}
    if not isinstance(array, np.ndarray):
        return {**form, **array.place_in_file()}
    strides = array.strides + (part.itemsize,) * is_complex
    return {**form, "address": array.ctypes.data, "strides": strides}


def _plain_attribute(value: Any) -> Any:
    if isinstance(value, (TypedFloat, TypedInt)):
        value = np.array(value, value.dtype_name)
    if not isinstance(value, np.ndarray):
        return _plain(value)
    numbers = _plain(value.ravel().tolist())
    return {"type": value.dtype.name, "shape": value.shape, "numbers": numbers}


def _attribute_from(plain: Any) -> Any:
    if not isinstance(plain, dict):
        return plain
    array = np.array(plain["numbers"], plain["type"]).reshape(plain["shape"])
    return array if array.ndim else typed_number(array[()])


def encode(arguments: dict[str, Any]) -> bytes:
    plain = {
        name: [[key, _plain_attribute(one)] for key, one in value.items()]
        if name == "attributes" and isinstance(value, dict)
        else _plain(value)
        for name, value in arguments.items()
    }
    try:
        return json.dumps(plain, ensure_ascii=False).encode()
    except UnicodeEncodeError as error:
        character = error.object[error.start]
        raise InvalidArgumentError(f"text with {character!r} in it is not valid Unicode") from None


def attributes_from(pairs: list[Any]) -> dict[str, Any]:
    return {name: _attribute_from(value) for name, value in pairs}


def decode(mapping: dict[str, Any]) -> Any:
    if "attributes" in mapping:
        mapping["attributes"] = attributes_from(mapping["attributes"])
    return float(mapping["real"]) if "real" in mapping else mapping
