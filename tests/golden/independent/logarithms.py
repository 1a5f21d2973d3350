"""Samples from the logarithms of their magnitudes."""

import math

import numpy as np

from .bands import Bands
from .passes import Interp
from .primitives import Cursor, ceil_div, met
from .residuals import with_exceptions


def from_logarithms(logarithms, negative, lowest, highest, dtype):
    y = np.clip(logarithms, -1100, 1100)
    whole = np.rint(y)
    half = np.rint(whole / 2)
    power = np.zeros_like(y)
    for k in reversed(range(8 if dtype == "f4" else 14)):
        power = power * ((y - whole) * math.log(2)) + 1 / math.factorial(k)
    with np.errstate(over="ignore", under="ignore"):
        power = power * np.ldexp(1.0, half.astype(int)) * np.ldexp(1.0, (whole - half).astype(int))
        values = np.where(negative, -power, power)
        values = np.where(values < lowest, lowest, values)
        return np.where(values > highest, highest, values).astype(dtype)


def bits_of(data, count):
    return np.unpackbits(np.frombuffer(data, "u1"), count=count, bitorder="little")


class Logarithms:
    work = None

    def __init__(self, cursor, dtype, shape, base_level, gap):
        self.dtype, self.shape, self.base_level, self.gap = dtype, shape, base_level, gap
        self.lowest, self.highest = cursor.array(dtype, 2).astype(float)
        self.inner = None

    def decode(self, cursor, level):
        stream, wide = Cursor(cursor.sized()), np.dtype("f8")
        if self.inner is None:
            method = {3: "interp", 6: "bands"}[stream.byte()]
            met.add(f"logarithms of {self.dtype} by {method}")
            self.inner = (
                Interp(stream, wide, self.shape)
                if method == "interp"
                else Bands(stream, wide, self.shape, self.base_level)
            )
        logarithms = self.inner.decode(stream, level)
        assert not stream.left
        changes = bits_of(cursor.packed(ceil_div(logarithms.size, 8)), logarithms.size)
        negative = np.bitwise_xor.accumulate(changes).reshape(logarithms.shape)
        samples = from_logarithms(logarithms, negative, self.lowest, self.highest, self.dtype)
        samples[logarithms == math.inf] = self.gap
        return with_exceptions(cursor, samples)

    def above(self, samples):
        return samples[::2, ::2, ::2]
