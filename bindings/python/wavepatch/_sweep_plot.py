"""Draws a sweep with Matplotlib."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from ._measures import plain_label
from ._sweep import FieldSweep, Slice, Trial

_CHARTS: dict[str, dict[str, str | None]] = {
    "Compression ratio": {"ratio": None},
    "Error": {"max_error": "largest", "rms_error": "RMS"},
    "PSNR (dB)": {"psnr": None},
    "Relative error": {
        "max_pointwise_error": "pointwise",
        "mean_pointwise_error": "mean",
        "gradient_error": "gradient",
    },
}


def draw_sweep(fields: Sequence[FieldSweep]) -> Any:
    heights = [3 * len(_rows_of(field)) + (3.5 if field.slice else 0) for field in fields]
    figure = plt.figure(figsize=(12, sum(heights)), layout="constrained")
    parts = figure.subfigures(len(fields), squeeze=False, height_ratios=heights)
    for part, field in zip(parts.flat, fields, strict=True):
        part.suptitle(plain_label(field.name + (f" ({field.units})" if field.units else "")))
        rows = _rows_of(field)
        shares = [3] * len(rows) + ([4] if field.slice else [])
        strips = part.subfigures(len(shares), squeeze=False, height_ratios=shares)[:, 0]
        for strip, row in zip(strips, rows, strict=False):
            _draw_curves(strip, row, field.trials[-1])
        if field.slice:
            _draw_slice(strips[-1], field.slice, field.trials[field.slice.trial])
    return figure


def _rows_of(field: FieldSweep) -> list[list[Trial]]:
    """The lossy trials of each row of charts. Pointwise ones lie on other curves than the rest."""
    rows: list[list[Trial]] = [[], []]
    for trial in field.trials[:-1]:
        rows[bool(trial.pointwise_tolerance)].append(trial)
    return [row for row in rows if row]


def _draw_curves(figure: Any, lossy: list[Trial], lossless: Trial) -> None:
    fractions = "relative_tolerance", "pointwise_tolerance"
    shared = [name for name in fractions if all(getattr(trial, name) for trial in lossy)]
    place_of = attrgetter(shared[0] if shared else "bound")
    lossy.sort(key=place_of)
    x = np.array([place_of(trial) for trial in lossy])
    for axes, (title, curves) in zip(figure.subplots(1, 4), _CHARTS.items(), strict=True):
        axes.set(title=title, xlabel=shared[0].replace("_", " ") if shared else "tolerance")
        axes.set(xscale="log", yscale="linear" if "psnr" in curves else "log")
        axes.grid(alpha=0.3)
        for measure, label in curves.items():
            y = np.array([getattr(trial, measure) for trial in lossy])
            shown = (x > 0) & (y > 0) & np.isfinite(y)
            if shown.any():
                axes.plot(x[shown], y[shown], "o-", label=label)
        if "ratio" in curves:
            axes.axhline(lossless.ratio, color="grey", linestyle="--", label="lossless")
        if axes.get_legend_handles_labels()[0]:
            axes.legend()


def _draw_slice(figure: Any, plane: Slice, trial: Trial) -> None:
    kind = "Relative difference" if trial.pointwise_tolerance else "Difference"
    limit = plane.bound or 1
    panels: Sequence[tuple[str, Any, dict[str, Any]]] = (
        (f"Original: {plane.caption}".removesuffix(": "), plane.values, {}),
        (
            f"{kind} within {plane.bound:.3g}",
            plane.differences,
            {"cmap": "RdBu_r", "vmin": -limit, "vmax": limit},
        ),
    )
    for axes, (title, values, colours) in zip(figure.subplots(1, 2), panels, strict=True):
        axes.set(title=plain_label(title), facecolor="0.78")
        if plane.places is None:
            drawn = axes.imshow(values, origin="lower", interpolation="nearest", **colours)
        else:
            size = np.clip(20_000 / (len(values) + 1), 2, 40)
            drawn = axes.scatter(*plane.places.T, c=values, s=size, **colours)
        figure.colorbar(drawn, ax=axes)
