"""Logs on standard error: JSON lines, or plain text on a terminal. Neither shows a secret."""

import json
import logging
import re
import sys
from collections.abc import Iterable
from contextvars import ContextVar
from datetime import UTC, datetime

from service.settings import Settings

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)
job_id: ContextVar[str | None] = ContextVar("job_id", default=None)

_KEY = r"soilcast_[0-9a-f]{48}"
_PASSWORD_IN_URL = r"(?<=://)[^/\s:@]*:\S*(?=@)"
_OUR_PACKAGES = ("service", "worker", "soilcast")


def _redact(text: str, passwords: Iterable[str]) -> str:
    words = map(re.escape, sorted(passwords, key=len, reverse=True))
    return re.sub("|".join((_KEY, _PASSWORD_IN_URL, *words)), "***", text)


class _Formatter(logging.Formatter):
    def __init__(self, as_json: bool, passwords: Iterable[str]) -> None:
        super().__init__()
        self._as_json = as_json
        self._passwords = passwords

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC)
        message = _redact(super().format(record), self._passwords)
        context = {ids.name: ids.get() for ids in (request_id, job_id) if ids.get()}
        if not self._as_json:
            suffix = "".join(f" {name}={value}" for name, value in context.items())
            return f"{time.astimezone():%H:%M:%S} {record.levelname:<7} {message}{suffix}"
        return json.dumps(
            {
                "time": time.isoformat(timespec="milliseconds"),
                "level": record.levelname.lower(),
                "logger": record.name,
                "pid": record.process,
                "message": message,
                **context,
            }
        )


def configure_logging(settings: Settings) -> None:
    style = settings.log_format
    as_json = style == "json" or (style == "auto" and not sys.stderr.isatty())
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(as_json, settings.passwords()))
    # Libraries speak only of trouble: their lower levels list every message and statement.
    libraries = "ERROR" if settings.log_level == "error" else "WARNING"
    logging.basicConfig(handlers=[handler], level=libraries, force=True)
    logging.captureWarnings(True)
    for package in _OUR_PACKAGES:
        logging.getLogger(package).setLevel(settings.log_level.upper())
