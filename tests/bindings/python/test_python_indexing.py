import numpy as np
import pytest
import wavepatch
from wavepatch import _samples


def waves(shape):
    noise = np.random.default_rng(1).normal(size=shape)
    return (np.sin(sum(np.indices(shape)) / 5) + noise / 50).astype(np.float32)


def written(values, **options):
    wavepatch.write("run.wvp", {"f": values}, mode="overwrite", sync=False, **options)
    return wavepatch.open("run.wvp")[-1]["f"]


def bytes_read(key, level=0):
    dataset = wavepatch.open("run.wvp")
    field = dataset[-1]["f"].at_level(level)
    before = dataset.statistics.bytes_read
    field[key]
    return dataset.statistics.bytes_read - before


def random_index(random, shape):
    """Of every form that NumPy takes, and now and then one that it refuses."""
    points = [(), (1,), (4,), (2, 3), (0,)][random.integers(5)]
    entries, axis = [], 0
    while axis < len(shape) + (random.random() < 0.02) and random.random() < 0.93:
        size = shape[min(axis, len(shape) - 1)]
        reach = size + (random.random() < 0.03)
        ends = [random.choice([None, random.integers(-size - 3, size + 3)]) for _ in range(2)]
        kind = random.choice(9, p=np.array([3, 5, 5, 3, 1, 1, 1, 1, 0.3]) / 20.3)
        taken = 1
        if kind == 0:
            entry = random.choice([int, np.int16, np.array])(random.integers(-reach, reach))
        elif kind == 1:
            entry = slice(*ends, random.choice([None, 1, -1, 2, 3, -5, 8, 17, 100]))
        elif kind == 2:
            stride = 2 ** random.integers(1, 6)
            entry = slice(stride * random.integers(3), ends[1], stride * random.choice([1, 1, -1]))
        elif kind == 3:
            entry = random.integers(-reach, reach, points[random.integers(2) :]) // 2 * 2
            entry = entry.tolist() if random.random() < 0.5 else entry
        elif kind == 4:
            taken = random.integers(1, 4)
            entry = random.random(shape[axis : axis + taken] or (2,)) < 0.2
        elif kind == 5:
            entry, taken = ..., random.integers(3)
        elif kind == 6:
            entry, taken = None, 0
        elif kind == 7:
            entry = random.integers(0, size, 4).astype(np.uint8)
        else:
            entry, taken = [True, False, 1.5, "z"][random.integers(4)], 0
        entries.append(entry)
        axis += taken
    return entries[0] if len(entries) == 1 and random.random() < 0.5 else tuple(entries)


@pytest.mark.filterwarnings("error:Out of bound index:DeprecationWarning")
@pytest.mark.parametrize(
    ("shape", "level", "options"),
    [
        ((21, 35, 18), 0, {"patch": 8}),
        ((21, 35, 18), 1, {"patch": (4, 16, 8), "tolerance": 0.01}),
        ((33, 20, 34), 0, {"patch": 16, "tolerance": 0.01}),
        ((33, 20, 34), 0, {"patch": 16, "tolerance": 0.01, "codec": "zfp"}),
        ((33, 20, 34), 0, {"patch": 8, "tolerance": 0.01, "files": 20}),
        ((9, 17, 12, 3), 0, {"patch": 4}),
        ((40, 37), 0, {"patch": 8, "codec": "zfp"}),
        ((19, 11, 2), 0, {"patch": 4, "shape": (19, 11)}),
        ((65, 1, 3), 0, {"patch": (16, 1, 2)}),
    ],
)
def test_random_indices_give_what_numpy_gives(shape, level, options, monkeypatch):
    values = waves(shape)
    field = written(values, **options).at_level(level)
    whole = np.asarray(field)
    spatial = (slice(None, None, 2**level),) * len(field.grid.shape)
    assert np.abs(whole - values[spatial]).max() <= options.get("tolerance", 0)

    random = np.random.default_rng(list(shape))
    refused = 0
    for _ in range(400):
        monkeypatch.setattr(_samples, "SCRATCH_BYTES", random.choice([1, 5000, 1 << 26]))
        key = random_index(random, field.shape)
        try:
            expected = whole[key]
        except IndexError:
            refused += 1
            with pytest.raises(IndexError):
                field[key]
            continue
        except DeprecationWarning:
            continue
        found = field[key]
        assert (type(found), found.dtype) == (type(expected), expected.dtype), key
        assert np.array_equal(found, expected), key
    assert 10 < refused < 200


@pytest.mark.parametrize("options", [{}, {"codec": "zfp"}, {"tolerance": 1e-3}])
def test_a_stride_reads_the_level_that_has_its_samples(options):
    field = written(waves((64, 64, 64)), patch=32, **options)
    assert np.array_equal(field[::4, ::4, ::4], field[...][::4, ::4, ::4])
    assert bytes_read(np.s_[::4, ::4, ::4]) == bytes_read(..., level=2) < bytes_read(...) / 20
    assert bytes_read(np.s_[60::-12, 8, [4, 40]]) <= bytes_read(..., level=2)
    assert bytes_read(np.s_[1::4, ::4, ::4]) == bytes_read(...)


def test_a_stride_does_not_read_filtered_levels():
    field = written(waves((64, 64, 64)), patch=32, tolerance=1e-3, codec="zfp")
    assert not np.array_equal(field.at_level(2)[...], field[...][::4, ::4, ::4])
    assert np.array_equal(field[::4, ::4, ::4], field[...][::4, ::4, ::4])


def test_only_the_patches_with_wanted_samples_are_decoded():
    written(waves((32, 32, 32)), patch=8)

    def patches(key):
        dataset = wavepatch.open("run.wvp")
        dataset[-1]["f"][key]
        return dataset.statistics.chunks_decoded

    one = patches(np.s_[1, 1, 1])
    assert patches(np.s_[1]) == 16 * one
    assert patches(np.s_[1::30, 1::30, 1::30]) == 8 * one
    assert patches(np.s_[[1, 9, 31], [1, 9, 31], [1, 9, 31]]) == 3 * one
    assert patches(np.s_[5:5]) == 0


def test_a_field_passes_for_an_array():
    values = waves((9, 4, 5))
    field = written(values, patch=4)
    assert (len(field), field.ndim, field.size, field.nbytes) == (9, 3, 180, 720)
    assert np.array_equal(list(field), values)
    assert np.mean(field) == values.mean()
    assert np.asarray(field, np.float64).dtype == np.float64
    with pytest.raises(IndexError, match="out of bounds for axis 1 with size 4"):
        field[0, 2**70]
