"""Python keeps secrets to its own process, and Ctrl-C ends its waits for a server."""

import copy
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from pathlib import Path

import pytest
import wavepatch
import xarray
from amr_meshes import finest, shell
from programs import run, started
from web_servers import Mock, Reply

SECRET = "s3cr3t"
LOAD = "import pickle, wavepatch; {}; print(pickle.load(open('step.pickle', 'rb'))['T'][1, 2, 3])"


def guarded(request):
    has_secret = "Authorization" in request.headers or SECRET in request.path
    return request.proper() if has_secret else Reply(401)


@pytest.mark.parametrize("kind", ["token", "password", "query"])
def test_pickles_hold_no_secret(expected, kind):
    value = wavepatch.open("run.wvp")[0]["T"][1, 2, 3]
    with Mock(guarded) as server:
        url = f"{server.url}/run.wvp" + (f"?signature={SECRET}" if kind == "query" else "")
        url = url.replace("://", f"://ada:{SECRET}@") if kind == "password" else url
        options = {"bearer_token": SECRET} if kind == "token" else {}
        dataset = wavepatch.open(url, **options)
        lazy = xarray.open_dataset(url, engine="wavepatch", **options)
        for shown in dataset, dataset[0], dataset[0]["T"], lazy, lazy["T"], lazy.encoding:
            assert SECRET.encode() not in pickle.dumps(shown) + repr(shown).encode()
        assert copy.deepcopy(lazy)["T"][0, 1, 2, 3] == copy.copy(dataset)[0]["T"][1, 2, 3] == value

        Path("step.pickle").write_bytes(pickle.dumps(dataset[0]))
        refusal = run(sys.executable, "-c", LOAD.format("pass"), status=1).stderr
        assert ("TOKEN_ORIGIN" if kind == "token" else "with the whole URL") in refusal
        own = {"WAVEPATCH_BEARER_TOKEN": "own", "WAVEPATCH_BEARER_TOKEN_ORIGIN": server.url}
        before = "pass" if kind == "token" else f"wavepatch.open({url!r})"
        environment = os.environ | own if kind == "token" else None
        assert run(
            sys.executable, "-c", LOAD.format(before), env=environment
        ).stdout.strip() == str(value)


def test_exceptions_hold_no_secret():
    with Mock(lambda _: Reply(403)) as server:
        url = f"{server.url}/run.wvp?signature={SECRET}".replace("://", f"://ada:{SECRET}@")
        for location, options in [
            (url, {}),
            (url, {"threads": 2**40}),
            (url, {"cache_bytes": 2**70}),
            (url, {"bearer_token": f"{SECRET}\udcff"}),
            (f"git+{url}", {}),
        ]:
            with pytest.raises(wavepatch.Error) as caught:
                wavepatch.open(location, **options)
            assert SECRET not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize("trouble", ["silent", "silent for data", "busy"])
def test_ctrl_c_ends_the_wait_for_a_server(expected, trouble):
    script = """if True:
        import signal, sys, wavepatch
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            wavepatch.open(sys.argv[1], timeout_seconds=3600)[0]["T"][...]
        except KeyboardInterrupt as interruption:
            print(repr(interruption), interruption.__context__)
    """
    asked = threading.Event()

    def behave(request):
        if trouble == "silent for data" and ".bin" not in request.path:
            return request.proper()
        asked.set()
        if trouble == "busy":
            return Reply(503, headers={"Retry-After": "30"})
        return Reply(200, b"never", cut=0, stall=True)

    with Mock(behave) as server:
        command = [sys.executable, "-c", script, f"{server.url}/run.wvp"]
        with started(command, stdout=subprocess.PIPE, text=True) as process:
            assert asked.wait(60)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=25)[0] == "KeyboardInterrupt() None\n"


def test_an_amr_mesh_is_read_from_a_url():
    wavepatch.write("amr.wvp", shell(dimensions=2))
    with Mock(lambda request: request.proper()) as server:
        remote = wavepatch.open(f"{server.url}/amr.wvp")[0].amr[""]["r"].at_refinement(2)[...]
    assert (remote == finest(wavepatch.open("amr.wvp")[0].amr[""], "r")).all()
