"""An offer of HTTP/2 is declined, and the body is still read."""

import json
import socket
import subprocess

import pytest

from tests.support.servers import program

PREDICT = "/predict/shear-strength"
BODY = b'{"moisture_content_pct": 25, "id": "offered"}'
HEAD = f"POST {PREDICT} HTTP/1.1\r\nHost: localhost\r\nUpgrade: h2c\r\n".encode()
SIZED = b"Content-Length: %d\r\n\r\n%s" % (len(BODY), BODY)
CHUNKED = b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n" % (len(BODY), BODY)


def test_curl_asking_for_http2_is_answered(idle_service):
    command = [program("curl"), "-s", "--http2", idle_service.url + PREDICT, "-d", BODY]
    assert json.loads(subprocess.check_output(command))["id"] == "offered"


@pytest.mark.parametrize("piece", [1, 7, 10_000])
@pytest.mark.parametrize("rest", [SIZED, CHUNKED], ids=["sized", "chunked"])
def test_offers_on_one_connection_however_the_bytes_arrive(idle_service, rest, piece):
    sent = b"".join(
        HEAD + b"Connection: %s\r\n" % tokens + rest
        for tokens in (b"Upgrade, HTTP2-Settings", b"keep-alive", b"Upgrade, close")
    )
    with socket.create_connection(("127.0.0.1", idle_service.port), timeout=60) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for start in range(0, len(sent), piece):
            connection.sendall(sent[start : start + piece])
        replies = connection.makefile("rb").read()
    assert replies.count(b"HTTP/1.1 200") == replies.count(b'"offered"') == 3
