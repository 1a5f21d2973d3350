"""Real nginx, and a server that misbehaves as it is told. Both listen on loopback only."""

import http.server
import os
import re
import shutil
import socket
import tempfile
import threading
import time
from collections import namedtuple
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import urlopen

from programs import require, run, started

Logged = namedtuple("Logged", "status body_bytes all_bytes connection path")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@dataclass
class Nginx:
    url: str
    home: Path

    def requests(self):
        """What it has logged. It logs after it answers, so another request has to come between."""
        urlopen(f"{self.url}/unlogged").close()
        lines = (self.home / "access.log").read_text().splitlines()
        return [Logged(*map(int, line.split()[:4]), line.split()[4]) for line in lines]


@contextmanager
def nginx(directives="", listen="", outer=""):
    """Serves the current directory."""
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    require(program)
    port = free_port()
    home = Path(tempfile.mkdtemp(dir=".")).resolve()
    kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    (home / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid nginx.pid;
        {"user root;" if os.geteuid() == 0 else ""}
        events {{}}
        http {{
            {" ".join(f"{kind}_temp_path {kind};" for kind in kinds)}
            log_format counted '$status $body_bytes_sent $bytes_sent $connection $uri';
            access_log access.log counted;
            types {{ text/html html; application/json json; application/octet-stream bin; }}
            {outer}
            server {{
                listen 127.0.0.1:{port} {listen};
                root "{Path.cwd()}";
                location = /unlogged {{ access_log off; return 204; }}
                {directives}
            }}
        }}""")
    with started([program, "-p", home, "-c", "nginx.conf", "-e", "error.log"]) as process:
        # It writes this file once it listens.
        while not (home / "nginx.pid").exists():
            assert process.poll() is None, (home / "error.log").read_text()
            time.sleep(0.01)
        yield Nginx(f"{'https' if 'ssl' in listen else 'http'}://127.0.0.1:{port}", home)


def certificate(name, address):
    run(
        *["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"],
        *["-nodes", "-subj", f"/CN={name}", "-addext", f"subjectAltName={address}"],
        *["-keyout", f"{name}.key", "-out", f"{name}.pem"],
    )
    return (
        f'ssl_certificate "{Path.cwd()}/{name}.pem"; ssl_certificate_key "{Path.cwd()}/{name}.key";'
    )


@dataclass
class Reply:
    status: int = 200
    body: bytes = b""
    headers: dict = field(default_factory=dict)
    # After this many bytes of the body it hangs up, or stalls.
    cut: int | None = None
    stall: bool = False
    says_length: bool = True


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def whole(self):
        return Reply(body=self.file.read_bytes()) if self.file.is_file() else Reply(404)

    def wanted(self):
        match = re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", ""))
        return match and (int(match[1]), int(match[2]) + 1)

    def part(self, reply, wanted):
        if reply.status != 200 or not wanted:
            return reply
        size, first = len(reply.body), wanted[0]
        if first >= size:
            return Reply(416, headers={"Content-Range": f"bytes */{size}"})
        body = reply.body[first : wanted[1]]
        where = f"bytes {first}-{first + len(body) - 1}/{size}"
        return Reply(206, body, {**reply.headers, "Content-Range": where})

    def proper(self):
        return self.part(self.whole(), self.wanted())

    def do_GET(self):
        self.file = self.server.root / unquote(urlsplit(self.path).path)[1:]
        self.server.seen.append((self.path, self.headers, self.client_address))
        reply = self.server.behave(self)
        self.send_response(reply.status)
        length = {"Content-Length": len(reply.body)} if reply.says_length else {}
        for name, value in {**length, **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.body[: reply.cut])
        if reply.stall:
            self.server.closing.wait()
        self.close_connection = reply.cut is not None or not reply.says_length

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass


class Mock(http.server.ThreadingHTTPServer):
    """Serves the current directory with what `behave(handler)` returns."""

    request_queue_size = 64

    def __init__(self, behave=Handler.proper):
        super().__init__(("127.0.0.1", 0), Handler)
        self.behave, self.root, self.seen = behave, Path.cwd(), []
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01]).start()

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def authorizations(self):
        return {headers.get("Authorization") for _, headers, _ in self.seen}
