"""Tokens and passwords go to the dataset's own host, and into no message."""

import base64

import pytest
from programs import wavepatch
from reader_session import everything, failing
from web_servers import Mock, Reply

SECRET = "s3cr3t"


def with_login(url, login=f"ada:{SECRET}"):
    return url.replace("://", f"://{login}@")


def test_where_the_token_comes_from(expected, monkeypatch):
    def sent(url=lambda plain: plain, **options):
        with Mock() as server:
            monkeypatch.setenv("WAVEPATCH_BEARER_TOKEN_ORIGIN", server.url)
            assert everything(url(f"{server.url}/run.wvp"), **options) == expected
            (header,) = server.authorizations()
            return header

    assert sent() is None
    monkeypatch.setenv("WAVEPATCH_BEARER_TOKEN", "from-file\r\n")
    assert sent() == "Bearer from-file"
    assert sent(token="given") == "Bearer given"
    basic = sent(lambda url: with_login(url, "ada@lab:a%2Fb"))
    assert basic == "Basic " + base64.b64encode(b"ada@lab:a/b").decode()


def test_the_variables_token_goes_only_to_the_origin_that_is_named(expected, monkeypatch):
    monkeypatch.setenv("WAVEPATCH_BEARER_TOKEN", SECRET)
    with Mock() as ours, Mock() as theirs:
        for origin in [
            "",
            "127.0.0.1",
            theirs.url.replace("http", "https"),
            f"{ours.url.upper()}/",
        ]:
            monkeypatch.setenv("WAVEPATCH_BEARER_TOKEN_ORIGIN", origin)
            wavepatch("info", f"{theirs.url}/run.wvp")
        wavepatch("info", f"{ours.url}/run.wvp")
        assert (ours.authorizations(), theirs.authorizations()) == ({f"Bearer {SECRET}"}, {None})
        theirs.behave = lambda _: Reply(401)
        said = wavepatch("info", f"{theirs.url}/run.wvp", status=1).stderr
        assert f"set WAVEPATCH_BEARER_TOKEN_ORIGIN to {theirs.url}" in said


def test_credentials_do_not_leave_the_machine_without_encryption(expected, monkeypatch):
    """Every request to those hosts would end at our own proxy, which passes nothing on."""
    with Mock() as proxy, Mock() as local:
        monkeypatch.setenv("http_proxy", proxy.url)
        for host in ["data.invalid", "127.0.0.1.invalid", "localhost.invalid:8000"]:
            url = f"http://{host}/run.wvp"
            for location, options in [(url, {"token": SECRET}), (with_login(url), {})]:
                with failing("invalid_argument", "plain http is not encrypted"):
                    everything(location, **options)
        monkeypatch.setenv("WAVEPATCH_BEARER_TOKEN", SECRET)
        monkeypatch.setenv("WAVEPATCH_BEARER_TOKEN_ORIGIN", "http://data.invalid")
        with failing("invalid_argument", "plain http is not encrypted"):
            everything("http://data.invalid:80/run.wvp")
        assert everything(f"{local.url}/run.wvp", token=SECRET) == expected
        assert not proxy.seen
        assert everything("http://public.invalid/run.wvp") == expected
        assert proxy.authorizations() == {None}


@pytest.mark.parametrize("as_password", [False, True])
@pytest.mark.parametrize("other", ["port", "host"])
def test_credentials_do_not_follow_a_redirect_elsewhere(expected, other, as_password):
    with Mock() as home, Mock() as elsewhere:
        target = elsewhere.url if other == "port" else home.url.replace("127.0.0.1", "localhost")

        def redirect(request):
            if request.path.startswith("/old/"):
                return Reply(301, headers={"Location": request.path.replace("/old", "/new")})
            if request.path.startswith("/new/"):
                return Reply(307, headers={"Location": target + request.path[4:]})
            return request.proper()

        home.behave = redirect
        url = f"{home.url}/old/run.wvp"
        found = everything(with_login(url)) if as_password else everything(url, token=SECRET)
        assert found == expected
        for path, headers, _ in home.seen + elsewhere.seen:
            assert ("Authorization" in headers) == path.startswith(("/old/", "/new/")), path


def test_messages_have_no_secrets(expected, monkeypatch):
    def echo(status, **headers):
        return lambda request: Reply(status, f"{request.path} {SECRET}".encode(), headers)

    with Mock() as server, Mock(echo(403)) as elsewhere:
        monkeypatch.setenv("WAVEPATCH_BEARER_TOKEN_ORIGIN", server.url)
        url = f"{server.url}/run.wvp?signature={SECRET}"
        for behave, message in [
            (echo(401), "401: access is denied"),
            (echo(404), "404"),
            (echo(200), "error or login page"),
            (echo(302, Location=f"{with_login(elsewhere.url)}/{SECRET}"), "no credentials"),
        ]:
            server.behave = behave
            for command, location, token in [
                (["info"], with_login(url), ""),
                (["verify"], with_login(url), ""),
                (["extract", "out.npy"], url, SECRET),
            ]:
                monkeypatch.setenv("WAVEPATCH_BEARER_TOKEN", token)
                said = wavepatch(command[0], location, *command[1:], status=1)
                assert message in said.stderr
                assert SECRET not in said.stdout + said.stderr


@pytest.mark.parametrize(
    "command", [["info"], ["verify"], ["info", "--json"], ["extract", "o.npy"]]
)
def test_reports_have_no_secrets(expected, command):
    with Mock() as server:
        said = wavepatch(command[0], with_login(f"{server.url}/run.wvp?s={SECRET}"), *command[1:])
        assert SECRET not in said.stdout + said.stderr
        assert all(f"?s={SECRET}" in path for path, *_ in server.seen)


def test_bad_input_is_refused_before_any_request():
    with Mock() as server:
        url = f"{server.url}/run.wvp"
        for kind, message, location, options in [
            ("invalid_argument", "line break", url, {"token": f"{SECRET}\r\nHost: other"}),
            ("invalid_argument", "time-out", url, {"timeout": 0}),
            ("invalid_argument", "%2F", with_login(url, f"localhost:{SECRET}/x"), {}),
            ("invalid_argument", "%2F", with_login(url, f"localhost:x/{SECRET}"), {}),
            ("invalid_argument", "host", "http:///run.wvp", {}),
            ("unsupported", "ftp://", with_login(url).replace("http", "ftp"), {}),
        ]:
            with failing(kind, message) as caught:
                everything(location, **options)
            assert SECRET not in str(caught.value)
        assert not server.seen


@pytest.mark.parametrize(
    ("command", "status"), [("inf URL", 2), ("info URL URL", 2), ("info SHORT", 1)]
)
def test_mistyped_commands_have_no_secrets(command, status):
    with Mock() as server:
        url = with_login(f"{server.url}/run.wvp?signature={SECRET}")
        words = command.replace("URL", url).replace("SHORT", url.replace("//", "/")).split()
        said = wavepatch(*words, status=status).stderr
    assert "run.wvp" in said
    assert SECRET not in said


def test_a_usage_error_hides_a_password_with_a_slash():
    said = wavepatch("inf", f"http://me:{SECRET}/x@localhost/run.wvp", status=2).stderr
    assert SECRET not in said
