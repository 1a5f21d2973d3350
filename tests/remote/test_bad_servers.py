"""Servers that misbehave give the right data or an error that names the cause."""

import gzip
import itertools
import socket
import threading
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from reader_session import Session, everything, failing, write_step
from web_servers import Handler, Mock, Reply

FILES = ["manifest.json", "steps-", "step.json", "data-1.bin"]


def only(name, behave, otherwise=Handler.proper):
    return lambda request: (behave if name in request.file.name else otherwise)(request)


def at_first(behave, otherwise=Handler.proper):
    """Misbehaves the first time that each file is asked for."""
    counts = Counter()

    def once(request):
        counts[request.file] += 1
        return (behave if counts[request.file] == 1 else otherwise)(request)

    return once


def halved(serve, **changes):
    def cut(request):
        reply = serve(request)
        return replace(reply, cut=len(reply.body) // 2, **changes)

    return cut


def ranges(change):
    return lambda request: request.part(
        request.whole(), request.wanted() and change(*request.wanted())
    )


def zipped(reply):
    headers = {**reply.headers, "Content-Encoding": "gzip"}
    return replace(reply, body=gzip.compress(reply.body, mtime=0), headers=headers)


QUIRKS = {
    "ignores ranges": Handler.whole,
    "gives no length": lambda request: replace(request.whole(), says_length=False),
    "caps ranges": ranges(lambda first, end: (first, min(end, first + 50000))),
    "widens ranges": ranges(lambda first, end: (first // 4096 * 4096, end + 999)),
    "sends other ranges": ranges(lambda first, end: (first + 1, end + 1)),
    "does not say which range": lambda request: replace(request.proper(), headers={}),
    "compresses everything": lambda request: zipped(request.whole()),
    "compresses ranges": lambda request: zipped(request.proper()),
    "has ranges of gzip": lambda request: request.part(zipped(request.whole()), request.wanted()),
    "is busy": at_first(lambda _: Reply(503, b"<html>Later</html>")),
    "cuts": at_first(halved(Handler.proper)),
    "cuts, and gives no length": at_first(halved(Handler.proper, says_length=False)),
    "cuts whole files": at_first(halved(Handler.whole, says_length=False), Handler.whole),
}


@pytest.mark.parametrize("quirk", QUIRKS)
def test_the_right_data_from_a_server_that(expected, quirk):
    with Mock(QUIRKS[quirk]) as server:
        assert everything(f"{server.url}/run.wvp") == expected


def test_without_ranges_a_file_is_not_downloaded_for_each_read(expected, monkeypatch):
    Path("scratch").mkdir()
    monkeypatch.setenv("TMPDIR", "scratch")
    with Mock(Handler.whole) as server, Session() as session:
        session.open(f"{server.url}/run.wvp")
        for _ in range(10):
            assert session("read") == expected[3]
        assert sum("data-0" in path for path, *_ in server.seen) <= 3
        assert not list(Path("scratch").iterdir())
        Path("scratch").rmdir()
        session.open(f"{server.url}/run.wvp")
        with failing("io", "TMPDIR"):
            session("read")


@pytest.mark.parametrize("name", FILES)
def test_error_pages_with_status_200(expected, name):
    pages = [b"<!DOCTYPE html><html>Sign in" + b" " * 10**6, b'{"error": "quota"}', b"Oops\n"]
    for page, with_ranges in itertools.product(pages, (False, True)):

        def send_page(request, page=page, with_ranges=with_ranges):
            return request.part(Reply(body=page), with_ranges and request.wanted())

        with Mock(only(name, send_page)) as server, failing("io", f"{name}.*error or login page"):
            everything(f"{server.url}/run.wvp")


@pytest.mark.parametrize("serve", [Handler.proper, Handler.whole])
def test_a_page_is_not_remembered(expected, serve):
    with Mock(serve) as server, Session() as session:
        session.open(f"{server.url}/run.wvp")
        session("read", level=3)
        server.behave = only("data-", lambda _: Reply(body=b"<html>" + b"Sign in " * 10**5))
        with failing("io", "error or login page"):
            session("read")
        server.behave = serve
        assert session("read") == expected[3]


def test_wrong_bytes_are_never_data(expected):
    def shifted(request):
        first, end = request.wanted()
        reply = request.proper()
        return replace(reply, body=reply.body[::-1]) if end - first > 10000 else reply

    with Mock(only("data-", shifted)) as server, failing("damaged", "checksum"):
        everything(f"{server.url}/run.wvp")


@pytest.mark.parametrize(
    ("behave", "message", "attempts"),
    [
        (lambda _: Reply(503), "status 503 .4 attempts", 4),
        (halved(Handler.proper), "cut short .4 attempts", 4),
        (halved(Handler.proper, stall=True), "timed out.* 0.5 s .2 attempts", 2),
        (lambda request: request.server.closing.wait() and Reply(), "timed out", 2),
        (lambda _: Reply(400), "status 400", 1),
        (lambda _: Reply(204), "status 204", 1),
        (lambda request: Reply(302, headers={"Location": request.path}), "more than 10", 11),
        (lambda request: Reply(302, headers={"Location": request.file.as_uri()}), "other than", 1),
    ],
)
def test_failures_end_and_leave_the_dataset_usable(expected, behave, message, attempts):
    with Mock() as server, Session() as session:
        session.open(f"{server.url}/run.wvp", timeout=0.5)
        server.behave = only("data-1", behave)
        with failing("io", f"data-1.bin': .*{message}"):
            session("read")
        assert sum("data-1" in path for path, *_ in server.seen) == attempts
        server.behave = Handler.proper
        assert session("read") == expected[3]


def test_an_outage_ends_verify_and_is_no_damage(expected):
    with Mock(only("data-", lambda _: Reply(503))) as server, Session() as session:
        session.open(f"{server.url}/run.wvp")
        with failing("io", "503"):
            session("verify")


def test_a_server_that_is_gone():
    with socket.socket() as deaf, failing("io", "[Cc]onnect.*4 attempts"):
        deaf.bind(("127.0.0.1", 0))
        everything(f"http://127.0.0.1:{deaf.getsockname()[1]}/run.wvp")


def test_requests_that_queue_share_a_failure():
    write_step("run.wvp", 0, "--files", 8, "--patch", 32, size=256)
    with Mock() as server, Session() as session:
        session.open(f"{server.url}/run.wvp")
        # This is several requests to each of the eight files, which now have their indexes read.
        slab = [[120, 0, 0], [136, 256, 256]]
        session("read", box=slab)
        server.seen.clear()
        session("read", box=slab)
        assert len(server.seen) > 16
        server.seen.clear()
        server.behave = lambda _: Reply(503)
        with failing("io", "503"):
            session("read", box=slab)
        assert len(server.seen) <= 8 * 4


def test_requests_are_concurrent_on_kept_connections_with_one_decoding_thread():
    write_step("run.wvp", 0, "--files", 8, "--patch", 32)
    together = threading.Barrier(8, timeout=60)

    def wait_for_all(request):
        together.wait()
        return request.proper()

    with Mock(only("data-", wait_for_all)) as server, Session() as session:
        session.open(f"{server.url}/run.wvp", timeout=90)
        session("read")
        assert not together.broken
        assert len(server.seen) > 16
        assert len({client for *_, client in server.seen}) == 8


def test_a_proxy_from_the_environment(expected, monkeypatch):
    with Mock() as proxy, Mock() as server:
        monkeypatch.setenv("http_proxy", proxy.url)
        assert everything(f"{server.url}/run.wvp") == expected
        assert not server.seen


def test_a_forked_child_has_its_own_connections(expected):
    with Mock() as server, Session() as session:
        session.open(f"{server.url}/run.wvp")
        corner = [[0, 0, 0], [8, 8, 8]]
        assert session("read_in_child", box=corner, level=5)
        *_, before, child, after = (client for *_, client in server.seen)
        assert before == after != child
