"""Raw files in either byte order, after a header, and in Fortran's records."""

from pathlib import Path

import numpy as np
import pytest
from converting import converted, refusal
from programs import run, wavepatch

SHAPE = 12, 20, 30
K, J, I = np.indices(SHAPE)  # noqa: E741
WAVE = np.sin(0.21 * I) * np.cos(0.13 * J) + 0.1 * K
RAMP = np.arange(WAVE.size).reshape(SHAPE)
NOISE = np.random.default_rng(0).standard_normal(SHAPE)
BITS = np.random.default_rng(1).integers(0, 2**64, SHAPE, "u8")
RAW = "T_30x20x12_float32.raw"
FIELD = (280 + 10 * WAVE).astype("f4")


def save(values, code):
    name = f"T_30x20x12_{np.dtype(code).name}.raw"
    np.broadcast_to(values, SHAPE).astype(code).tofile(name)
    return name


FLOATS = {
    "smooth": 280 + 10 * WAVE,
    "noise": NOISE,
    "whole numbers": np.round(100 * WAVE),
    "once float32": FIELD,
    "few digits": np.round(512 * (280 + WAVE)) / 512,
    "ramp": 1 + RAMP * (257 * 2.0**-23),
    "nearly constant": 101325 + 0.3 * WAVE,
    "thin gas": 1e-24 * (2 + WAVE),
    "many decades": np.exp(-0.08 * I**2 - 0.01 * J - 0.003 * K),
    "markers": np.where(NOISE > 0, 1e20, 280 + WAVE),
    "land": np.where(NOISE > 0, np.nan, 280 + WAVE),
    "mostly zero": np.where((K == 7) & (J == 11), NOISE, 0),
    "mask": WAVE > 0.5,
    "pulse": np.exp(-6 * ((I - 14.3) ** 2 + (J - 9.1) ** 2 + (K - 5.2) ** 2) ** 1.02 / 4),
    "shock tube": np.where(I < 15, 1.4, 0.1),
}
BIG = [(name, code) for name in FLOATS for code in ("f4", "f8")]


@pytest.mark.parametrize(("name", "code"), BIG)
def test_big_endian_floats_are_noticed_and_little_endian_ones_pass(name, code):
    said = refusal(save(FLOATS[name], ">" + code))
    assert "big-endian" in said and "--endian big" in said
    wavepatch("convert", save(FLOATS[name], "<" + code), "a.wvp")


@pytest.mark.parametrize("code", ["i2", "u2", "i4", "i8"])
def test_big_endian_integers_are_noticed(code):
    assert "--endian big" in refusal(save(2000 + 300 * WAVE, ">" + code))
    wavepatch("convert", save(2000 + 300 * WAVE, "<" + code), "a.wvp")


SOUND = {
    **{f"all {value}": (value, "f4") for value in (0, -0.0, 0.1, 1e20, 1e-30, 1e-40, np.nan)},
    "random bits": (BITS.view("f8"), "f8"),
    "random magnitudes": (10 ** (10 * NOISE.clip(-3, 3)), "f4"),
    "powers of two": (2.0 ** np.round(30 * NOISE.clip(-4, 4)), "f4"),
    "scaled powers of two": (0.1 * 2.0 ** np.round(30 * NOISE.clip(-4, 4)), "f4"),
    "subnormal": (RAMP * 1.4e-45, "f4"),
    "only markers": (np.array([1e20, -9999, 0, np.inf, -9.99e33])[BITS % 5], "f4"),
    "random integers": (BITS, "u2"),
    "eight bits scaled up": (256 * np.round(100 + 50 * WAVE), "u2"),
    "noise above a smooth byte": (BITS % 256 * 256 + np.round(100 + 5 * WAVE), "u2"),
    "alternating": ((-1) ** I * np.round(128 + 3 * NOISE), "i2"),
    "counter": (257 * RAMP, "u4"),
}


@pytest.mark.parametrize("name", SOUND)
def test_odd_little_endian_fields_pass(name):
    path = save(*SOUND[name])
    assert converted(path).tobytes() == Path(path).read_bytes()


def test_the_byte_order_that_is_given_counts():
    save(FIELD, ">f4")
    assert "--endian big" in refusal(RAW, "--relative-tolerance", 1e-3, ranks=3)
    np.testing.assert_array_equal(converted(RAW, "--endian", "big", "--patch", 8, ranks=3), FIELD)
    assert converted(RAW, "--endian", "little").tobytes() == Path(RAW).read_bytes()


def test_a_header_is_skipped_only_if_the_samples_fill_the_rest():
    Path(RAW).write_bytes(b"header " * 9 + FIELD.tobytes())
    assert "--offset 63" in refusal(RAW)
    assert "--offset 63" in refusal(RAW, "--offset", 59)
    np.testing.assert_array_equal(converted(RAW, "--offset", 63), FIELD)


@pytest.mark.parametrize("marker", ["<i4", ">i4", "<i8", ">i8"])
def test_a_fortran_record_is_named_and_read_at_its_offset(marker):
    length = np.array(FIELD.nbytes, marker).tobytes()
    width = len(length)
    Path(RAW).write_bytes(length + FIELD.astype(marker[0] + "f4").tobytes() + length)
    # Twice the width fits the size of the file, and would shift every sample.
    for wrong in ([], ["--offset", 2 * width]):
        said = refusal(RAW, *wrong)
        assert f"record markers of {width} bytes" in said and f"--offset {width}" in said
    assert "records of 28800 bytes" in refusal(RAW, "--offset", width, "--dims", "30,20,11")
    np.testing.assert_array_equal(converted(RAW, "--offset", width), FIELD)


@pytest.mark.parametrize("flags", [[], ["-fconvert=big-endian", "-fmax-subrecord-length=1001"]])
def test_one_of_the_records_that_gfortran_writes(flags):
    Path("dump.f90").write_text(f"""
        integer :: i
        open(10, file='{RAW}', form='unformatted')
        write(10) 30, 20, 12
        write(10) [(real(i), i = 0, {RAMP.size - 1})]
        write(10) [(-real(i), i = 0, {RAMP.size - 1})]
        end
        """)
    run("gfortran", *flags, "dump.f90", "-o", "dump")
    run("./dump")
    first, second = refusal(RAW).split(" at ")[-1].strip().split(", ")
    np.testing.assert_array_equal(converted(RAW, "--offset", first), RAMP)
    np.testing.assert_array_equal(converted(RAW, "--offset", second, "--patch", 8), -RAMP)
