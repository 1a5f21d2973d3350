"""Hourly fields on a globe, with the spectra, cycles and dry areas of a weather model's output."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import xarray
from numpy.typing import NDArray

UNITS = {"t2m": "K", "u10": "m s-1", "msl": "Pa", "rain": "mm h-1"}


def _eddies(shape: tuple[int, int], slope: float, seed: int) -> Iterator[NDArray[Any]]:
    """Fields of unit variance whose energy falls as k^-slope, and as k^-5/3 below about 400 km.

    They drift to the east, and small eddies turn over sooner than large ones.
    """
    random = np.random.default_rng(seed)
    along_x = np.arange(shape[1] // 2 + 1)
    waves = np.maximum(np.hypot(2 * shape[0] * np.fft.fftfreq(shape[0])[:, None], along_x), 1)
    energy = (waves**2 + 6**2) ** (-slope / 2) + 100 ** (5 / 3 - slope) * waves ** (-5 / 3)
    # A model damps what its grid barely resolves.
    damping = np.exp(-((waves / (0.4 * shape[1])) ** 4))
    spectrum = np.sqrt(energy / waves) * damping * np.exp(2j * np.pi * random.random(waves.shape))
    spectrum[0, 0] = 0
    spectrum /= np.fft.irfft2(spectrum, shape).std()
    turn = np.exp(-0.01j * along_x + 0.01j * waves ** (2 / 3) * random.normal(size=waves.shape))
    while True:
        yield np.fft.irfft2(spectrum, shape)
        spectrum *= turn


def weather(megabytes: float, shape: tuple[int, int]) -> xarray.Dataset:
    """At least that many megabytes of float32, in memory."""
    hours = max(2, int(np.ceil(megabytes * 1e6 / (4 * len(UNITS) * shape[0] * shape[1]))))
    lat, lon = np.linspace(90, -90, shape[0]), np.linspace(0, 360, shape[1], endpoint=False)
    warmth = np.cos(np.radians(lat))[:, None]
    height = np.maximum(next(_eddies(shape, 2, seed=0)) - 0.5, 0)
    fields = {name: np.empty((hours, *shape), np.float32) for name in UNITS}
    eddies = [_eddies(shape, slope, seed) for seed, slope in enumerate((3, 3, 5, 2), start=1)]
    for hour in range(hours):
        heat, wind, pressure, cloud = map(next, eddies)
        sun = warmth * np.cos(np.radians(lon + 15 * hour))
        fields["t2m"][hour] = 245 + 55 * warmth - 9 * height + 3 * heat + 5 * sun * (height > 0)
        fields["u10"][hour] = (4 * wind - 5 * np.cos(np.radians(4 * lat))[:, None]) / (1 + height)
        fields["msl"][hour] = 101100 + 1100 * pressure * (1.2 - warmth)
        fields["rain"][hour] = 2 * np.maximum(cloud - 0.8, 0) ** 2
    return xarray.Dataset(
        {name: (("time", "lat", "lon"), fields[name], {"units": UNITS[name]}) for name in UNITS},
        {
            "time": np.datetime64("2020-01-01", "ns") + np.arange(hours) * np.timedelta64(1, "h"),
            "lat": ("lat", lat, {"units": "degrees_north"}),
            "lon": ("lon", lon, {"units": "degrees_east"}),
        },
    )
