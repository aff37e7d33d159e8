"""The service's addresses as a caller sees them, when a proxy stands in between."""

from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.types import Scope

Header = tuple[bytes, bytes]


def enter_sub_path(scope: Scope, root: str) -> str:
    """The path below `root`. A proxy may pass the root on, or strip it."""
    path: str = scope["path"]
    if f"{path}/".startswith(f"{root}/"):
        path = path.removeprefix(root)
    scope["root_path"], scope["path"] = root, root + path
    return path


def with_public_location(headers: Iterable[Header], root: str) -> list[Header]:
    return [
        (name, _public(value, root) if name == b"location" else value) for name, value in headers
    ]


def _public(location: bytes, root: str) -> bytes:
    """A path alone: only the caller knows the scheme and the host that it used."""
    parts = urlsplit(location)
    if parts.scheme:  # the router's own redirect, whose path already begins with the root
        return parts._replace(scheme=b"", netloc=b"").geturl()
    return root.encode() + location
