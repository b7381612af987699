"""The `fetch` of a script in QuickJS."""

import os
import ssl
import time
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from string import punctuation
from urllib.parse import quote, urljoin, urlsplit

from trailblaze_lsp.executor.outcome import FailedError, UnsupportedError
from trailblaze_lsp.syntax.nodes import Json

_TOTAL_SECONDS = 30
_CONNECT_SECONDS = 10
_MAX_REDIRECTS = 20
_MAX_BYTES = 64 << 20
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_CREDENTIALS = ("authorization", "cookie")


def fetch(url: str, method: str, headers: list[tuple[str, str]], body: str | None) -> Json:
    """Only a failure to get any answer raises `FailedError`."""
    if os.environ.get("TRAILBLAZE_DISABLE_FETCH", "").lower() in ("1", "true"):
        raise FailedError("fetch is turned off by TRAILBLAZE_DISABLE_FETCH")
    deadline = time.monotonic() + _TOTAL_SECONDS
    sent = dict(headers)
    try:
        for _ in range(_MAX_REDIRECTS + 1):
            response, content = _exchange(url, method, sent, body, deadline)
            location = response.getheader("location")
            if response.status not in (301, 302, 303, 307, 308) or not location:
                break
            earlier, url = url, urljoin(url, location)
            if urlsplit(url)[:2] != urlsplit(earlier)[:2]:
                sent = {n: value for n, value in sent.items() if n.lower() not in _CREDENTIALS}
            if response.status < 307 and method != "HEAD":
                method, body = "GET", None
        else:
            raise ValueError("too many redirects")
    except (OSError, ValueError, HTTPException) as problem:
        raise FailedError(f"fetch failed: {url}: {problem}") from None
    return {
        "status": response.status,
        "reason": response.reason,
        "url": url,
        "headers": [(name.lower(), value) for name, value in response.getheaders()],
        "text": content.decode(errors="replace"),
    }


def _exchange(
    url: str, method: str, headers: dict[str, str], body: str | None, deadline: float
) -> tuple[HTTPResponse, bytes]:
    """With `http.client`, since urllib has one timeout and follows no POST through a 307."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("only http and https addresses can be fetched")
    if parts.scheme == "http":
        connection = HTTPConnection(parts.hostname, parts.port or 80, _CONNECT_SECONDS)
    else:
        context = ssl.create_default_context()
        if parts.hostname in _LOOPBACK:
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        connection = HTTPSConnection(
            parts.hostname, parts.port or 443, timeout=_CONNECT_SECONDS, context=context
        )
    with closing(connection):
        connection.connect()
        connection.sock.settimeout(max(deadline - time.monotonic(), 0.001))
        target = quote((parts.path or "/") + "?" * bool(parts.query) + parts.query, punctuation)
        connection.request(method, target, None if body is None else body.encode(), headers)
        response, content = connection.getresponse(), bytearray()
        while chunk := response.read1():
            content += chunk
            if time.monotonic() > deadline:
                raise TimeoutError("timed out")
            if len(content) > _MAX_BYTES:
                raise UnsupportedError(f"{url} sent more than {_MAX_BYTES >> 20} MB")
    return response, bytes(content)
