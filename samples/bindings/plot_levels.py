"""plot_levels.py DATASET FIELD PICTURE: a middle z plane of a 3D scalar field, at three levels."""

import sys

import matplotlib.pyplot as plt
import wavepatch
from matplotlib.colors import Normalize

if len(sys.argv) != 4:
    sys.exit(__doc__)
path, name, picture = sys.argv[1:]

figure, panels = plt.subplots(1, 3, figsize=(13, 4), layout="constrained")
colours = Normalize()  # It takes its range from the first plane, which is the finest.
for level, panel in enumerate(reversed(panels)):
    dataset = wavepatch.open(path)
    full = dataset[-1][name]
    z = len(full) // 8 * 4  # A plane that all three levels have.
    field = full.at_level(level)
    at = field.coordinates
    mesh = panel.pcolormesh(at["x"], at["y"], field[z >> level], norm=colours)
    kilobytes = dataset.statistics.bytes_read / 1000
    panel.set(title=f"Level {level}: {kilobytes:,.0f} kB read", xlabel="x", ylabel="y", aspect=1)
figure.colorbar(mesh, ax=panels, label=name)
figure.savefig(picture)
