"""A field near 1 with one hot sample, which no coarse level has."""

import numpy as np

# Large enough to open as a picture. No edge is a multiple of a coarse cell.
POINTS = (224, 208, 200)
HOT = (101, 111, 121)
STEPS = 5


def field(step):
    z, y, x = np.indices(POINTS[::-1], sparse=True)
    values = (1 + 0.1 * np.sin(x / 2) * np.cos(y / 3) + 0.1 * np.sin(z / 2.5)).astype("f4")
    values[HOT[::-1]] = 5 + step
    return values
