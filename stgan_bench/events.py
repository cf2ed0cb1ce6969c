"""How work in progress is announced, by code that does not print."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar


class Listener:
    """Ignores every event. The command line overrides both methods."""

    def note(self, text: str) -> None:
        pass

    def progress(self, label: str, done: int, total: int, values: Mapping[str, float]) -> None:
        pass


_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def note(text: str) -> None:
    if listener := _listener.get():
        listener.note(text)


def progress(label: str, done: int, total: int, values: Mapping[str, float] | None = None) -> None:
    if listener := _listener.get():
        listener.progress(label, done, total, values or {})


def counted(label: str, total: int) -> Iterator[int]:
    """`range(total)`, with progress."""
    for done in range(total):
        progress(label, done, total)
        yield done
    progress(label, total, total)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
