"""Runs a laser wakefield in WarpX, and writes its refined Yee mesh and electrons as it goes.

    python warpx_wakefield.py OUT.wvp [STEPS]

It needs WarpX's Python package. add_multifab() suits any program that is built on pyAMReX.
"""

import sys
from typing import Any

import numpy as np
import wavepatch
from pywarpx import callbacks, picmi

CELLS = (64, 256)
RATIO = 2
INTERVAL = 40


def add_multifab(field: wavepatch.OutputAmrField, refinement: int, multifab: Any) -> None:
    """Adds this rank's boxes where they are. pyAMReX indexes them [x, y, z, component]."""
    ghosts = [multifab.n_grow_vect[axis] for axis in range(len(CELLS))]
    inner = tuple(slice(layers, -layers or None) for layers in ghosts)
    for tile in multifab:
        values = multifab.array(tile).to_numpy()[inner][..., 0, 0]
        start = [tile.validbox().small_end[axis] for axis in range(len(CELLS))]
        field.add_box(refinement, values.T, start[::-1])


def electric_field(simulation: Any) -> wavepatch.OutputAmr:
    warpx = simulation.extension.warpx
    fields = {}
    for direction in "xyz":
        levels = [
            simulation.fields.get("Efield_fp", dir=direction, level=level) for level in range(2)
        ]
        kind = levels[0].box_array().ix_type()
        nodal = "".join(name for axis, name in enumerate("xy") if kind.node_centered(axis))
        field = fields[f"E{direction}"] = wavepatch.OutputAmrField(nodal=nodal)
        for refinement, multifab in enumerate(levels):
            add_multifab(field, refinement, multifab)
    geometry = warpx.Geom(0)
    # The window moves, so the origin differs in each step.
    return wavepatch.OutputAmr(
        fields,
        shape=CELLS[::-1],
        ratios=[RATIO],
        origin=[geometry.ProbLo(axis) for axis in range(2)],
        spacing=geometry.data().CellSize(),
    )


def electrons(simulation: Any) -> dict[str, Any]:
    container = simulation.particles.get("electrons")
    columns = [np.empty((3, 0))]
    for level in range(2):
        columns += [
            np.array([tile[name] for name in "xzw"]) for tile in container.iterator(level=level)
        ]
    x, z, weight = np.concatenate(columns, axis=1)
    return {"position": np.column_stack([x, z]), "weight": weight}


def set_up() -> Any:
    grid = picmi.Cartesian2DGrid(
        number_of_cells=CELLS,
        lower_bound=[-30e-6, -56e-6],
        upper_bound=[30e-6, 12e-6],
        lower_boundary_conditions=["open", "open"],
        upper_boundary_conditions=["open", "open"],
        lower_boundary_conditions_particles=["absorbing", "absorbing"],
        upper_boundary_conditions_particles=["absorbing", "absorbing"],
        moving_window_velocity=[0, picmi.constants.c],
        refined_regions=[[1, [-8e-6, -10e-6], [8e-6, 8e-6], [RATIO, RATIO]]],
        warpx_max_grid_size=64,
        warpx_blocking_factor=16,
    )
    simulation = picmi.Simulation(
        solver=picmi.ElectromagneticSolver(grid=grid, cfl=1.0), particle_shape=1, verbose=0
    )
    plasma = picmi.UniformDistribution(
        density=2e23, lower_bound=[-20e-6, None, 0], upper_bound=[20e-6, None, None], fill_in=True
    )
    simulation.add_species(
        picmi.Species(particle_type="electron", name="electrons", initial_distribution=plasma),
        layout=picmi.GriddedLayout(grid=grid, n_macroparticle_per_cell=[1, 1]),
    )
    laser = picmi.GaussianLaser(
        wavelength=1.6e-6,
        waist=5e-6,
        duration=15e-15,
        focal_position=[0, 0, 100e-6],
        centroid_position=[0, 0, 0],
        propagation_direction=[0, 0, 1],
        polarization_direction=[0, 1, 0],
        E0=8e12,
    )
    antenna = picmi.LaserAntenna(position=[0, 0, 9e-6], normal_vector=[0, 0, 1])
    simulation.add_laser(laser, injection_method=antenna)
    return simulation


def run(simulation: Any, path: str, steps: int, **options: Any) -> None:
    with wavepatch.Writer(path, **options) as writer:

        def write_step() -> None:
            warpx = simulation.extension.warpx
            if warpx.getistep(0) % INTERVAL == 0:
                writer.write(
                    electric_field(simulation),
                    particles={"electrons": electrons(simulation)},
                    step=warpx.getistep(0),
                    time=warpx.gett_new(0),
                )

        callbacks.installafterstep(write_step)
        simulation.step(steps)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    run(set_up(), sys.argv[1], int([*sys.argv, "200"][2]), relative_tolerance=1e-3)
