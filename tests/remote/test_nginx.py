"""Reading from real nginx: what it costs, URLs, caches, running simulations and https."""

import gzip
import json
import shutil
from pathlib import Path
from urllib.parse import quote

import numpy as np
import pytest
from programs import run, wavepatch
from reader_session import Session, everything, failing, write_step
from web_servers import Mock, certificate, nginx


def test_an_overview_of_512_cubed_takes_30_requests_and_2_percent():
    random = np.random.default_rng(0)
    y, x = np.indices((512, 512), "f4", sparse=True)
    raw = Path("T_512x512x512_float32.raw")
    with raw.open("wb") as file:
        for z in range(512):
            waves = (
                np.sin(x / 23 + z / 40) * np.cos(y / 31) + np.sin(x / 3 + z / 5) * np.sin(y / 4) / 9
            )
            file.write(waves + random.random((512, 512), "f4") / 100)
    wavepatch("convert", raw, "big.wvp", "--relative-tolerance", "1e-3", "--files", 8)
    raw.unlink()
    assert len(list(Path("big.wvp").rglob("data-*.bin"))) == 8
    stored = sum(path.stat().st_size for path in Path("big.wvp").rglob("*") if path.is_file())

    with nginx() as server:
        said = wavepatch("extract", f"{server.url}/big.wvp", "web.npy", "--level", 3, "--json")
        log = server.requests()
    wavepatch("extract", "big.wvp", "disk.npy", "--level", 3)
    sent = sum(request.all_bytes for request in log)
    print(f"{len(log)} requests, {sent} of {stored} bytes")
    assert np.load("web.npy").shape == (64, 64, 64)
    assert np.array_equal(np.load("web.npy"), np.load("disk.npy"))
    assert len(log) <= 30
    assert sent <= 0.02 * stored
    assert json.loads(said.stdout)["bytes_read"] == sum(request.body_bytes for request in log)
    assert len({request.connection for request in log}) <= 8
    # At level 0, requests are as long as they get.
    with nginx() as server:
        assert everything(f"{server.url}/big.wvp") == everything("big.wvp")


@pytest.mark.parametrize(
    "options", [["--layout", "patch", "--files", 3], ["--files", 20], ["--codec", "none"]]
)
def test_layouts_and_overviews(options):
    write_step("run.wvp", 0, "--patch", 16, *options)
    with nginx() as server:
        assert everything(f"{server.url}/run.wvp") == everything("run.wvp")


@pytest.mark.parametrize("directives", ["", "max_ranges 0;"])
def test_particles(directives):
    with nginx(directives) as server, Session() as session:
        session("write_particles", location="run.wvp", count=200000)
        results = []
        for location in ("run.wvp", f"{server.url}/run.wvp"):
            session.open(location)
            results.append([session("particles", fraction=part) for part in (0.01, 1)])
            assert session("verify") == []
        assert [count for count, _ in results[0]] == [2000, 200000]
        assert results[0] == results[1]


def test_ways_to_write_a_url(expected):
    folder = "my données 100% [a+b]&c"
    Path(folder).mkdir()
    shutil.move("run.wvp", folder)
    with nginx() as server:
        plain = f"{server.url}/{folder}/run.wvp"
        for url in [
            plain,
            f"{server.url}/{quote(folder)}/run.wvp",
            f"{plain}/",
            f"{plain}/manifest.json",
            f"{plain}/manifest.json?key=a b/é#top",
            f"{plain}/?",
            f" {plain.replace('http', 'HTTP')}\n",
        ]:
            assert everything(url) == expected, url


@pytest.mark.parametrize(
    "directives",
    [
        "max_ranges 0;",
        "gzip on; gzip_types *; gzip_min_length 0;",
        "gzip_static always;",
        "types {} default_type text/html;",
        "keepalive_requests 1;",
        "rewrite ^/moved/(.*) /$1 redirect;",
        'if ($args != "sig=1") { return 403; }',
    ],
)
def test_configurations(expected, directives):
    for path in [path for path in Path("run.wvp").rglob("*") if path.is_file()]:
        Path(f"{path}.gz").write_bytes(gzip.compress(path.read_bytes()))
    with nginx(directives) as server:
        folder = "moved/" if "moved" in directives else ""
        assert everything(f"{server.url}/{folder}run.wvp?sig=1") == expected


def test_new_steps_appear_through_a_cache_that_ignores_no_cache(expected):
    with (
        nginx() as origin,
        nginx(
            f"location / {{ proxy_pass {origin.url}; proxy_cache all; proxy_cache_valid any 1d; }}",
            outer="proxy_cache_path cache keys_zone=all:1m;",
        ) as cache,
        Session() as session,
    ):
        session.open(f"{cache.url}/run.wvp")
        assert not session("refresh")
        for step in (20, 30):
            write_step("run.wvp", step, "--append")
            assert session("refresh")
            assert session("step") == step
        assert session("steps") == [0, 10, 20, 30]
        # The cache still does its job for the files of a step.
        for _ in range(2):
            assert everything(f"{cache.url}/run.wvp") == everything("run.wvp")
        assert sum("data-0" in request.path for request in origin.requests()) == 1


def test_a_long_log_is_read_in_parts_and_may_go_stale():
    with nginx() as server, nginx("max_ranges 0;") as simple, Session() as session:
        session("write_tiny_steps", location="run.wvp", count=4000)
        session.open(f"{server.url}/run.wvp")
        assert session("step", number=3) == 3
        parts = [request.body_bytes for request in server.requests() if "steps-" in request.path]
        assert len(parts) <= 8
        assert sum(parts) < next(Path("run.wvp").glob("steps-*.txt")).stat().st_size / 4
        for url in (simple.url, server.url):
            session.open(f"{url}/run.wvp")
            assert session("steps") == list(range(4000))

        session.open(f"{server.url}/run.wvp")
        session("write_tiny_steps", location="run.wvp", count=2)
        with failing("stale", "refresh"):
            session("steps")
        assert session("refresh")
        assert session("steps") == [0, 1]


FRONT_PAGE = "location / { try_files $uri /index.html; }"


@pytest.mark.parametrize("missing", ["", "error_page 404 =403 /index.html;", FRONT_PAGE])
def test_a_replaced_step_is_stale(expected, missing):
    Path("index.html").write_text("<!DOCTYPE html><html>" + "Welcome! " * 100000)
    with nginx(missing) as server, Session() as session:
        session.open(f"{server.url}/run.wvp")
        session("read", level=3)
        write_step("run.wvp", 10, "--overwrite")
        with failing("stale", "step 10 .* refresh"):
            session("read")
        with failing("stale", "step 0 .* refresh"):
            session("step", number=0)
        assert session("refresh")
        session("step")
        assert session("read") == everything("run.wvp")[3]


@pytest.mark.parametrize("directives", ["", "max_ranges 0;"])
def test_a_missing_or_cut_file_of_a_committed_step_is_damage(expected, directives):
    first, second = sorted(Path("run.wvp/steps").glob("000010-*/data-*.bin"))
    original = first.read_bytes()
    with nginx(directives) as server, Session() as session:
        for size in (0, 2, len(original) // 2, len(original) - 1):
            first.write_bytes(original[:size])
            session.open(f"{server.url}/run.wvp")
            with failing("damaged", f"data-0.bin' is cut short: the server has {size} bytes"):
                session("read")
            assert any(f"has {size} bytes instead" in found for found in session("verify"))
        first.write_bytes(original)
        second.unlink()
        session.open(f"{server.url}/run.wvp")
        with failing("damaged", "data-1.bin.*404"):
            session("read")


def test_what_is_no_dataset():
    Path("index.html").write_text("<html>Sign in</html>")
    with nginx() as server, failing("not_found", "no wavepatch dataset at .*/other.wvp'.*404"):
        everything(f"{server.url}/other.wvp")
    with nginx(FRONT_PAGE) as server, failing("io", "error or login page"):
        everything(f"{server.url}/other.wvp")


@pytest.mark.parametrize("listen", ["ssl", "ssl http2"])
def test_https_checks_the_certificate(expected, monkeypatch, listen):
    with nginx(certificate("ours", "IP:127.0.0.1"), listen) as server:
        with failing("io", "certificate.*CURL_CA_BUNDLE"):
            everything(f"{server.url}/run.wvp")
        Path("trusted").mkdir()
        shutil.copy("ours.pem", "trusted")
        run("openssl", "rehash", "trusted")
        for name, path in [
            ("CURL_CA_BUNDLE", "ours.pem"),
            ("SSL_CERT_FILE", "ours.pem"),
            ("SSL_CERT_DIR", "trusted"),
        ]:
            monkeypatch.setenv(name, path)
            assert everything(f"{server.url}/run.wvp") == expected
            monkeypatch.delenv(name)
    monkeypatch.setenv("CURL_CA_BUNDLE", "other.pem")
    with nginx(certificate("other", "DNS:other.invalid"), listen) as server, failing("io", "name"):
        everything(f"{server.url}/run.wvp")


def test_https_takes_the_variables_token(expected, monkeypatch):
    guard = 'if ($http_authorization != "Bearer key") { return 401; }'
    with nginx(certificate("ours", "IP:127.0.0.1") + guard, "ssl") as server:
        monkeypatch.setenv("CURL_CA_BUNDLE", "ours.pem")
        monkeypatch.setenv("WAVEPATCH_BEARER_TOKEN", "key")
        with failing("io", f"WAVEPATCH_BEARER_TOKEN_ORIGIN to {server.url}"):
            everything(f"{server.url}/run.wvp")
        monkeypatch.setenv("WAVEPATCH_BEARER_TOKEN_ORIGIN", server.url)
        assert everything(f"{server.url}/run.wvp") == expected


def test_https_is_not_left_for_http(expected, monkeypatch):
    monkeypatch.setenv("CURL_CA_BUNDLE", "ours.pem")
    tls = certificate("ours", "IP:127.0.0.1")
    with Mock() as plain, nginx(f"{tls} return 302 {plain.url}$uri;", "ssl") as server:
        with failing("io", "not encrypted"):
            everything(f"{server.url}/run.wvp")
        assert not plain.seen
