"""Logs of the long-running commands: on standard error, as JSON Lines unless that is a terminal.

Give a line's fields as `extra`: `log.info("Model in use", extra={"model": name})`. Never log a post's text.
"""

import datetime as dt
import logging
import sys
import threading
import traceback
from typing import Any

import msgspec

_OWN_PACKAGES = ("ghotona", "stream", "trainer")
_REPEAT_SECONDS = 10
_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime"}


def configure_logs(level: str = "info") -> None:
    """Libraries log only warnings and worse whatever the level: their debug lines hold records and credentials."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Readable() if sys.stderr.isatty() else JsonLines())
    handler.addFilter(_FewRepeats())
    library_level = max(logging.WARNING, logging.getLevelNamesMapping()[level.upper()])
    logging.basicConfig(level=library_level, handlers=[handler], force=True)
    logging.captureWarnings(True)
    threading.excepthook = _log_thread_failure
    for package in _OWN_PACKAGES:
        logging.getLogger(package).setLevel(level.upper())


def _log_thread_failure(failure: threading.ExceptHookArgs) -> None:
    if not issubclass(failure.exc_type, SystemExit):  # which is a way to end a thread, and no failure
        logging.getLogger(__name__).error("A thread failed", exc_info=failure.exc_value)


class _FewRepeats(logging.Filter):
    """While a broker is away, its clients log every try. Each line of a library's code may log once in a while."""

    def __init__(self) -> None:
        super().__init__()
        self._logged_at: dict[tuple[str, str, int], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if record.name.startswith(_OWN_PACKAGES):
            return True
        source = (record.name, record.levelname, record.lineno)
        if record.created - self._logged_at.get(source, 0) < _REPEAT_SECONDS:
            return False
        self._logged_at[source] = record.created
        return True


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": dt.datetime.fromtimestamp(record.created, dt.UTC),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
        }
        return msgspec.json.encode(line | _fields(record), enc_hook=str).decode()


class _Readable(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = "".join(f"  {name}={value}" for name, value in _fields(record).items())
        return f"{self.formatTime(record, '%H:%M:%S')} {record.levelname:<7} {record.getMessage()}{fields}"


def _fields(record: logging.LogRecord) -> dict[str, Any]:
    fields = {name: value for name, value in vars(record).items() if name not in _STANDARD_FIELDS}
    if record.exc_info and record.exc_info[0]:
        # An exception's own message is left out, because it may quote the text that raised it.
        fields |= {"error": record.exc_info[0].__name__, "stack": "".join(traceback.format_tb(record.exc_info[2]))}
    return fields
