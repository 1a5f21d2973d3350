"""Size and speed beside NetCDF-4 with quantisation, shuffle and zlib, at the same largest error.

    ./run exec python3 benchmarks/netcdf/against_netcdf.py [--size MB] [--folder DIR] [--json FILE]

Both formats are written from one xarray Dataset in memory, and synced. Both are read through
xarray from the page cache, and opening counts. It needs about 1.5 times --size of memory.
"""

import argparse
import json
import math
import os
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import wavepatch
import xarray
from weather import weather

RELATIVE_ERROR = 1e-3
# Times, rows and columns. The default is libnetcdf's choice, and models write whole maps. The
# others trade those for time series.
CHUNKS = {
    "default": None,
    "maps": (1, 1 << 20, 1 << 20),
    "tiles": (1, 256, 256),
    "blocks": (24, 128, 128),
}
TARGETS = {"bytes": 1.5, "write": 5.0, "point": 4.0, "mean": 4.0}


@dataclass
class Result:
    """Times are in seconds."""

    bytes: int
    write: float
    point: float
    mean: float
    errors: dict[str, float]


def quantisation(values: Any) -> tuple[int, float]:
    """The least_significant_digit whose error is nearest to RELATIVE_ERROR, and that error.

    netCDF4 then rounds to multiples of a power of two, which suits zlib best.
    """
    wanted = RELATIVE_ERROR * float(values.max() - values.min())
    errors = {digits: 0.5 ** (math.ceil(digits * math.log2(10)) + 1) for digits in range(-9, 10)}
    return min(errors.items(), key=lambda entry: abs(math.log(entry[1] / wanted)))


def seconds(work: Callable[[], object], repeats: int) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(repeats))


def size_of(path: Path) -> int:
    return sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file())


def measure(
    original: xarray.Dataset,
    path: Path,
    write: Callable[[], object],
    opened: Callable[[], xarray.Dataset],
    repeats: int,
) -> Result:
    place = {name: original.sizes[name] * 3 // 7 for name in ("lat", "lon")}

    def point() -> None:
        with opened() as dataset:
            dataset["t2m"].isel(place).load()

    def mean() -> None:
        with opened() as dataset:
            dataset["t2m"].mean("time").load()

    write_seconds = seconds(write, 1)
    errors = {}
    for name in map(str, original.data_vars):
        with opened() as dataset:
            days = (slice(hour, hour + 24) for hour in range(0, original.sizes["time"], 24))
            errors[name] = max(
                float(np.abs(dataset[name][day].values - original[name].values[day]).max())
                for day in days
            )
    return Result(
        size_of(path), write_seconds, seconds(point, repeats), seconds(mean, repeats), errors
    )


def of_netcdf(original: xarray.Dataset, path: Path, chunk: Any, options: Any) -> Result:
    encoding = {
        name: {
            "zlib": True,
            "complevel": options.level,
            "shuffle": True,
            "least_significant_digit": quantisation(field.values)[0],
            "chunksizes": chunk and tuple(map(min, chunk, field.shape)),
        }
        for name, field in original.items()
    }

    def write() -> None:
        original.to_netcdf(path, engine="netcdf4", encoding=encoding)
        with path.open("rb") as file:
            os.fsync(file.fileno())

    result = measure(original, path, write, lambda: xarray.open_dataset(path), options.repeats)
    path.unlink()
    return result


def of_wavepatch(original: xarray.Dataset, path: Path, options: Any) -> Result:
    bounded = original.copy()
    for field in bounded.values():
        field.encoding["tolerance"] = quantisation(field.values)[1]
    threads = options.threads
    result = measure(
        original,
        path,
        lambda: wavepatch.write(path, bounded, threads=threads),
        lambda: xarray.open_dataset(path, engine="wavepatch", threads=threads),
        options.repeats,
    )
    shutil.rmtree(path)
    return result


def report(results: dict[str, Result], raw_bytes: int) -> None:
    print(f"{'':18}{'MB':>9}{'ratio':>8}{'write s':>9}{'point s':>9}{'mean s':>9}  largest errors")
    for name, one in results.items():
        errors = ", ".join(f"{field} {error:.4g}" for field, error in one.errors.items())
        print(
            f"{name:18}{one.bytes / 1e6:9.2f}{raw_bytes / one.bytes:8.1f}{one.write:9.3f}"
            f"{one.point:9.3f}{one.mean:9.3f}  {errors}"
        )
    print("\nNetCDF divided by wavepatch, and the target:")
    ours = asdict(results["wavepatch"])
    for name, one in results.items():
        if name != "wavepatch":
            ratios = (
                f"{key} {asdict(one)[key] / ours[key]:.2f} ({TARGETS[key]})" for key in TARGETS
            )
            print(f"{name:18}{', '.join(ratios)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--size", type=float, default=2048, help="MB of samples (default: 2048)")
    parser.add_argument("--grid", type=int, nargs=2, default=(721, 1440), metavar=("LAT", "LON"))
    parser.add_argument("--chunks", nargs="+", choices=CHUNKS, default=list(CHUNKS))
    parser.add_argument("--level", type=int, default=4, help="of zlib (default: netCDF4's, 4)")
    parser.add_argument("--threads", type=int, default=1, help="of wavepatch; libnetcdf has one")
    parser.add_argument("--repeats", type=int, default=3, help="of each read, for the median")
    parser.add_argument("--folder", type=Path, default=Path(), help="where the files are written")
    parser.add_argument("--json", type=Path, help="a file for the results")
    options = parser.parse_args()

    original = weather(options.size, tuple(options.grid))
    raw_bytes = sum(field.nbytes for field in original.values())
    print(f"{raw_bytes / 1e6:.0f} MB: {len(original)} fields of {dict(original['t2m'].sizes)}")
    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        results = {"wavepatch": of_wavepatch(original, Path(folder, "weather.wvp"), options)}
        for name in options.chunks:
            path = Path(folder, f"{name}.nc")
            results[f"NetCDF, {name}"] = of_netcdf(original, path, CHUNKS[name], options)
    report(results, raw_bytes)
    if options.json:
        measured = {name: asdict(result) for name, result in results.items()}
        options.json.write_text(json.dumps({"raw_bytes": raw_bytes, "results": measured}, indent=1))


if __name__ == "__main__":
    main()
