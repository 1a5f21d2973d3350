"""A pointwise tolerance, from the command and from Python, on every kind of mesh."""

import json

import numpy as np
import pytest
import wavepatch as wvp
from programs import info, wavepatch


def density(shape, dtype="f4", seed=0):
    """Turbulent, over about twelve decades."""
    waves = np.meshgrid(*map(np.fft.fftfreq, shape), indexing="ij")
    noise = np.fft.fftn(np.random.default_rng(seed).normal(size=shape))
    smooth = np.fft.ifftn(noise / (1e-4 + sum(k**2 for k in waves)) ** 1.5).real
    return (10 ** (12 * (smooth - smooth.max()) / np.ptp(smooth) + 3)).astype(dtype)


def awkward(shape, dtype="f4"):
    values = density(shape, dtype) * np.sign(np.log(density(shape, dtype, seed=1)) + 7)
    tiny = np.finfo(dtype).smallest_subnormal
    values.flat[3:11] = 0, -0.0, np.nan, np.inf, tiny, -3 * tiny, 777 * tiny, 0
    return values


def assert_within(read, written, fraction):
    finite = np.isfinite(written)
    assert read[~finite].tobytes() == written[~finite].tobytes()
    read, written = read[finite].astype(np.longdouble), written[finite].astype(np.longdouble)
    assert np.all(abs(read - written) <= fraction * abs(written))
    assert np.array_equal(np.signbit(read), np.signbit(written))
    assert (read.min(), read.max()) == (written.min(), written.max())
    assert np.any(abs(read - written) > fraction / 2 * abs(written))


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_the_command_keeps_and_records_the_bound_on_any_number_of_ranks(dtype):
    values = awkward((40, 70, 90), dtype)
    np.save("rho.npy", values)
    wavepatch("convert", "rho.npy", "a.wvp", "--pointwise-tolerance", 0.01)
    wavepatch("convert", "rho.npy", "b.wvp", "--field-pointwise-tolerance", "rho=0.01", ranks=3)
    field = wvp.open("a.wvp")[0]["rho"]
    assert_within(field[...], values, 0.01)
    assert field[...].tobytes() == wvp.open("b.wvp")[0]["rho"][...].tobytes()
    assert field.at_level(2)[...].tobytes() == field[...][::4, ::4, ::4].tobytes()
    assert field.pointwise_tolerance == 0.01
    assert field.tolerance[0] == pytest.approx(0.01 * abs(values[np.isfinite(values)]).max())
    assert '"pointwise_tolerance": 0.01' in json.dumps(info("a.wvp"))
    assert "within 1% of each value" in wavepatch("info", "a.wvp").stdout
    wavepatch("verify", "a.wvp")


@pytest.mark.parametrize("fraction", [1e-1, 1e-2, 1e-3, 1e-4])
@pytest.mark.parametrize("shape", [(64, 100, 128), (700, 900)])
def test_it_costs_little_more_than_the_true_logarithm(shape, fraction):
    values = density(shape)
    wvp.write("a.wvp", {"f": values}, pointwise_tolerance=fraction)
    wvp.write("log.wvp", {"f": np.log(values.astype("f8"))}, tolerance=np.log1p(fraction))
    ours, theirs = (wvp.open(path)[0]["f"].stored_bytes for path in ("a.wvp", "log.wvp"))
    assert ours < 1.1 * theirs


def test_particles():
    mass = awkward((100, 200)).ravel()
    ids = np.arange(mass.size)
    position = np.random.default_rng(0).random((mass.size, 3))
    particles = wvp.OutputParticles({"position": position, "id": ids, "mass": mass})
    wvp.write("a.wvp", particles={"p": particles}, pointwise_tolerance=1e-3)
    read = wvp.open("a.wvp")[0].particles["p"].read()
    order = np.argsort(read["id"])
    assert np.array_equal(read["position"][order], position)
    assert_within(read["mass"][order], mass, 1e-3)


def test_curvilinear_and_unstructured_meshes():
    values = awkward((50, 60), "f8")
    xy = np.stack(np.meshgrid(np.arange(60.0), np.arange(50.0) ** 2), -1)
    corner = np.arange(3000).reshape(50, 60)[:-1, :-1].reshape(-1, 1)
    block = wvp.OutputBlock({"position": xy, "rho": values})
    cells = wvp.OutputUnstructured(
        {"position": xy.reshape(-1, 2), "rho": values.ravel()},
        cell_types="quad",
        connectivity=corner + np.array([0, 1, 61, 60]),
    )
    wvp.write("a.wvp", [wvp.OutputCurvilinear([block]), cells], pointwise_tolerance=0.05)
    step = wvp.open("a.wvp")[0]
    assert_within(step.curvilinear[""][""]["rho"][...], values, 0.05)
    assert np.array_equal(step.curvilinear[""][""]["position"][...], xy)
    assert_within(step.unstructured[""].read()["rho"], values.ravel(), 0.05)


def test_amr_meshes():
    coarse, fine = awkward((20, 20, 20)), awkward((16, 16, 16))
    field = wvp.OutputAmrField(pointwise_tolerance=0.02)
    field.add_box(0, coarse, (0, 0, 0))
    field.add_box(1, fine, (8, 8, 8))
    wvp.write("a.wvp", wvp.OutputAmr({"rho": field}, shape=coarse.shape, ratios=[2]))
    read = wvp.open("a.wvp")[0].amr[""]["rho"].at_refinement(1)[8:24, 8:24, 8:24]
    finite = np.isfinite(fine)
    assert np.all(abs(read - fine)[finite] <= 0.02 * abs(fine[finite]))
    assert np.any(read[finite] != fine[finite])


def test_complex_numbers_and_variables():
    values = density((30, 40)) * np.exp(1j * np.arange(40))
    wvp.write("a.wvp", {"psi": values}, pointwise_tolerance=1e-3)
    read = wvp.open("a.wvp")[0]["psi"][...]
    assert np.all(abs(read - values) <= 1e-3 * abs(values)) and np.any(read != values)


def test_copies_keep_the_bound_that_still_holds():
    values = density((70, 70, 70))
    wvp.write("a.wvp", {"f": values}, pointwise_tolerance=0.01)
    wavepatch("extract", "a.wvp", "box.wvp", "--box", "3:69,0:70,5:60")
    wavepatch("convert", "a.wvp", "twice.wvp", "--pointwise-tolerance", 0.1)
    wavepatch("convert", "a.wvp", "absolute.wvp", "--tolerance", 1)
    wvp.write("python.wvp", wvp.open("a.wvp")[0])
    names = "a", "box", "twice", "absolute", "python"
    first, box, twice, absolute, python = (wvp.open(f"{name}.wvp")[0]["f"] for name in names)
    assert np.array_equal(box[...], first[5:60, :, 3:69])
    assert box.pointwise_tolerance == python.pointwise_tolerance == 0.01
    assert twice.pointwise_tolerance == pytest.approx(0.111)
    assert_within(twice[...], values, twice.pointwise_tolerance)
    assert absolute.pointwise_tolerance == 0
    assert absolute.tolerance[0] == pytest.approx(first.tolerance[0] + 1)


def test_copies_that_decode_the_values_keep_the_bound_too():
    mass = density((10, 10, 10)).ravel()
    position = np.random.default_rng(0).random((mass.size, 3))
    particles = {"p": wvp.OutputParticles({"position": position, "mass": mass})}
    wvp.write("a.wvp", {"f": density((20, 20, 20))}, particles=particles, pointwise_tolerance=0.01)
    for options in ("--level", 1, "--fraction", 0.5), ("--files", 2), ("--bounds", "0:0.5,:,:"):
        wavepatch("extract", "a.wvp", "b.wvp", "--overwrite", *options)
        (step,) = info("b.wvp")["steps"]
        fields = step["grids"][0]["fields"] + step["particles"][0]["fields"]
        bounds = {field["name"]: field.get("pointwise_tolerance", 0) for field in fields}
        assert bounds == {"f": 0.01, "position": 0, "mass": 0.01}, options


def test_compare_checks_each_value_against_its_own_bound():
    values = density((20, 30, 40))
    np.save("f.npy", values)
    wavepatch("convert", "f.npy", "a.wvp", "--pointwise-tolerance", 0.01)
    wavepatch("compare", "f.npy", "a.wvp")
    values.flat[values.argmin()] *= 1.03
    np.save("f.npy", values)
    said = wavepatch("compare", "f.npy", "a.wvp", status=1).stdout
    assert "1 value beyond the bound" in said and " 1% " in said
    assert wvp.compare(values, "a.wvp").fields[0].pointwise_bound == 0.01


def test_compare_pairs_crowded_particles_by_their_own_bounds():
    random = np.random.default_rng(0)
    fields = {"position": random.random((3000, 3)), "mass": 10 ** random.uniform(-9, 3, 3000)}
    wvp.write("exact.wvp", particles={"p": wvp.OutputParticles(fields)})
    options = "--position-tolerance", 0.2, "--pointwise-tolerance", 1e-3
    wavepatch("convert", "exact.wvp", "a.wvp", *options)
    wavepatch("compare", "exact.wvp", "a.wvp")


def test_sweep_predicts_the_size_and_the_error():
    values = density((64, 64, 100))
    np.save("f.npy", values)
    wvp.write("a.wvp", {"f": values}, pointwise_tolerance=0.01)
    trial = wvp.sweep(values, pointwise_tolerance=0.01).fields[0].trials[0]
    assert trial.pointwise_tolerance == 0.01 and 0.009 < trial.max_pointwise_error <= 0.01
    assert trial.stored_bytes == pytest.approx(wvp.open("a.wvp")[0]["f"].stored_bytes, rel=0.02)
    assert "pointwise 0.01" in wavepatch("sweep", "f.npy", "--pointwise-tolerance", 0.01).stdout


def test_sweep_draws_the_small_values_too_and_each_kind_of_tolerance_apart():
    import matplotlib.image

    values = density((60, 80))
    np.save("f.npy", values)
    wavepatch("sweep", "f.npy", "--pointwise-tolerance", 0.01, "--plot", "a.png")
    red, _, blue = matplotlib.image.imread("a.png")[330:, 600:, :3].T
    assert (red > blue + 0.1).mean() > 0.1
    wavepatch("sweep", "f.npy", "--pointwise-tolerance", 0.01, "--tolerance", 1, "--plot", "b.png")
    assert len(matplotlib.image.imread("b.png")) > len(matplotlib.image.imread("a.png")) + 200
    plane = wvp.sweep(values, pointwise_tolerance=0.01).fields[0].slice
    assert plane.values == pytest.approx(np.log10(values.astype("f8")))
    assert 0.009 < abs(plane.differences).max() <= plane.bound == 0.01


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--pointwise-tolerance 1", "a fraction below 1"),
        ("--pointwise-tolerance 0.1 --tolerance 1", "not both"),
        ("--pointwise-tolerance 0.1 --relative-tolerance 0.1", "not both"),
        ("--pointwise-tolerance 0.1 --codec zfp", "zfp cannot keep a pointwise tolerance"),
    ],
)
def test_what_cannot_hold_is_refused(options, message):
    np.save("f.npy", np.ones((4, 4)))
    assert message in wavepatch("convert", "f.npy", "a.wvp", *options.split(), status=2).stderr


def test_the_positions_of_particles_are_refused():
    position = wvp.OutputField(np.ones((5, 3)), pointwise_tolerance=0.1)
    with pytest.raises(wvp.InvalidArgumentError, match="no pointwise one"):
        wvp.write("a.wvp", particles={"p": wvp.OutputParticles({"position": position})})
