import numpy as np
import pytest
import wavepatch
import xarray
from wavepatch import InvalidArgumentError

TURN = np.array([[0.6, -0.8, 0], [0.8, 0.6, 0], [0, 0, 1]]) @ [[1, 0, 0], [0, 0, -1], [0, 1, 0]]
PLACE = {"origin": (1, 2, 3), "spacing": (0.1, 0.2, 0.3)}


@pytest.fixture
def step():
    values = np.arange(9 * 6 * 7.0).reshape(9, 6, 7)
    fields = {"T": values, "c": wavepatch.OutputField(values[1:, 1:, 1:], centering="cell")}
    wavepatch.write("a.wvp", fields, direction=TURN, **PLACE)
    return wavepatch.open("a.wvp")[0]


def grid_of(path):
    return wavepatch.open(path)[0].grids[""]


def test_positions_are_in_the_world(step):
    grid = step["T"].grid
    assert np.array_equal(grid.direction, TURN)
    assert np.allclose(grid.positions()[8, 2, 5], [1, 2, 3] + TURN @ [0.5, 0.4, 2.4])
    assert np.allclose(grid.positions("cell", 1)[1, 0, 2], [1, 2, 3] + TURN @ [0.45, 0.1, 0.75])
    with pytest.raises(InvalidArgumentError, match="rotated"):
        step["T"].coordinates  # noqa: B018
    wavepatch.write("plain.wvp", {"T": np.eye(2)}, origin=(1, 2, 3), coordinates={"x": [5, 7]})
    assert grid_of("plain.wvp").positions()[1].tolist() == [[5, 3, 3], [7, 3, 3]]
    wavepatch.write("flat.wvp", {"T": np.eye(2)}, origin=(1, 2, 3), direction=[[0, -1], [1, 0]])
    assert grid_of("flat.wvp").positions()[0].tolist() == [[1, 2, 3], [1, 3, 3]]


def test_copies_keep_the_direction(step):
    for n, given in enumerate([step, step["c"], step["T"].grid, xarray.open_dataset("a.wvp")]):
        wavepatch.write(f"{n}.wvp", given)
        assert np.array_equal(grid_of(f"{n}.wvp").positions(), step["T"].grid.positions())
    wavepatch.write("coarse.wvp", step["T"].at_level(1))
    assert np.allclose(grid_of("coarse.wvp").positions(), step["T"].grid.positions(level=1))


@pytest.mark.parametrize("name", ["T", "c"])
@pytest.mark.parametrize("index", [np.s_[1:, ::2, 4:1:-1], np.s_[3, 1:], np.s_[:, :, 2]])
def test_a_slice_in_xarray_stays_where_it_is(step, name, index):
    part = xarray.open_dataset("a.wvp")[name][0][index]
    expected = step[name].grid.positions(step[name].centering)[index]
    along_y = part.coords["position_y" if name == "T" else "position_y_cell"]
    assert np.array_equal(along_y, expected[..., 1]) and not part.indexes
    wavepatch.write("part.wvp", part)
    copy = grid_of("part.wvp")
    assert np.array_equal(copy[name][...].squeeze(), step[name][index])
    assert np.allclose(copy.positions(step[name].centering).squeeze(), expected)


def test_mistakes(step):
    plain, opened = {"T": np.ones((2, 2, 2))}, xarray.open_dataset("a.wvp")["T"]
    wavepatch.write("plain.wvp", {"p": step["T"][...]}, **PLACE)
    for given, options, cause in [
        (plain, {"direction": [1, 0, 0]}, "square matrix"),
        (plain, {"direction": np.zeros((3, 3))}, "must not lie in a plane"),
        (plain, {"direction": TURN, "coordinates": {"x": [0, 3]}}, "rectilinear"),
        ({"T": step["T"], **grid_of("plain.wvp")}, {}, "do not fill one grid"),
        (step["T"], {"shape": (10, 6, 7), **PLACE}, "give the direction too"),
        (opened.isel(x=[0, 1, 3]), {}, "along x are uneven"),
        (opened.assign_coords(x=np.arange(7)), {}, "both coordinates"),
        (opened.assign_coords(position_x=opened.position_x + 0.01), {}, "not those of the rotated"),
    ]:
        with pytest.raises(InvalidArgumentError, match=cause):
            wavepatch.write("never.wvp", given, **options)
