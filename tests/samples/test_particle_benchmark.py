from pathlib import Path

from programs import run


def test_it_runs_at_a_tiny_size_and_tidies_up():
    said = run("particle_benchmark", ".", 20000, 1, ranks=2).stdout
    assert said.count("fullest of 8 files") == 4
    assert "read 1% box" in said
    assert not list(Path().iterdir())
