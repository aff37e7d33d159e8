"""HTTP/1.1 that declines an offer to upgrade, and still reads the request's body.

Java's HttpClient and `curl --http2` offer `Upgrade: h2c`. httptools takes whatever follows such a
head for the other protocol, so uvicorn would drop the body. Its h11 protocol would not, but is far
slower.
"""

from typing import Any

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol


class Http11Protocol(HttpToolsProtocol):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.parser = _Parser(self)
        self.head_to_repeat = b""

    def on_headers_complete(self) -> None:
        if self.parser.should_upgrade() and any(name == b"upgrade" for name, _ in self.headers):
            version = self.parser.get_http_version().encode()
            lines = [b"%s %s HTTP/%s" % (self.parser.get_method(), self.url, version)]
            lines += [b"%s: %s" % header for header in self.headers if header[0] != b"upgrade"]
            self.head_to_repeat = b"\r\n".join([*lines, b"", b""])
        else:
            super().on_headers_complete()

    def on_message_complete(self) -> None:
        if not self.head_to_repeat:
            super().on_message_complete()


class _Parser(httptools.HttpRequestParser):
    """Reads the request again, without its offer."""

    def __init__(self, protocol: Http11Protocol) -> None:
        super().__init__(protocol)
        self.set_dangerous_leniencies(lenient_data_after_close=True)  # as uvicorn's own parser
        self._protocol = protocol

    def feed_data(self, data: Any) -> None:
        protocol, feed = self._protocol, super().feed_data
        while True:
            try:
                return feed(data)
            except httptools.HttpParserUpgrade as offer:
                if not protocol.head_to_repeat:
                    raise
                data, protocol.head_to_repeat = protocol.head_to_repeat + data[offer.args[0] :], b""
                protocol.parser = _Parser(protocol)
                feed = super(_Parser, protocol.parser).feed_data
