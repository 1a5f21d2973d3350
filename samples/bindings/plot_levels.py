"""plot_levels.py DATASET FIELD PICTURE: the middle z plane of the last step, at three levels."""

import sys

import matplotlib.pyplot as plt
import wavepatch

if len(sys.argv) != 4:
    sys.exit(__doc__)
path, name, picture = sys.argv[1:]

figure, panels = plt.subplots(1, 3, figsize=(13, 4), layout="constrained")
for panel, level in zip(panels, (2, 1, 0), strict=True):
    dataset = wavepatch.open(path)
    full = dataset[-1][name]
    field = full.at_level(level)
    plane = field[len(full) // 8 * 4 >> level]  # A plane that all three levels have.
    low, high = field.range[0]
    at = field.coordinates
    mesh = panel.pcolormesh(at["x"], at["y"], plane, vmin=low, vmax=high)
    kilobytes = dataset.statistics.bytes_read / 1000
    panel.set(title=f"Level {level}: {kilobytes:,.0f} kB read", xlabel="x", ylabel="y", aspect=1)
figure.colorbar(mesh, ax=panels, label=name)
figure.savefig(picture)
