"""The examples of the page on tolerances."""

import sys
from pathlib import Path

import numpy as np
from pages import blocks
from programs import ROOT, run

SWEEPING, COMPARING = blocks("tolerances", "sh")


def test_commands_print_what_the_page_shows(public_data):
    values = np.fromfile(public_data / "grids/echam_temp_192x96x17_float32.raw", "f4")
    np.save("temperature.npy", values.reshape(17, 96, 192))
    page = (ROOT / "docs/tolerances.md").read_text()
    for commands in SWEEPING.splitlines()[0], COMPARING:
        assert f"```\n{run('bash', '-euc', commands).stdout}```" in page
    assert not Path("temperature.npy").exists()


def test_plots_and_python():
    z, y, x = np.indices((20, 40, 40))
    np.save("temperature.npy", 280 + 20 * np.sin(x / 3) * np.cos(y / 5) + z)
    run("bash", "-euc", SWEEPING)
    assert Path("sweep.png").read_bytes().startswith(b"\x89PNG")
    (script,) = blocks("tolerances", "python")
    printed = run("env", "MPLBACKEND=Agg", sys.executable, "-c", script).stdout
    assert "lossless" in printed
    assert float(printed.splitlines()[-1]) > 60
