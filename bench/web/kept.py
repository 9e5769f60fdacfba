"""What the server remembers between requests, within a bound."""

import secrets
from collections.abc import Hashable
from threading import Lock
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Kept(Generic[Value]):
    """The latest `most` values."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._values: dict[Hashable, Value] = {}
        self._lock = Lock()

    def get(self, key: Hashable) -> Value | None:
        return self._values.get(key)

    def drop(self, key: Hashable) -> None:
        with self._lock:
            self._values.pop(key, None)

    def put(self, key: Hashable, value: Value) -> None:
        with self._lock:
            self._values[key] = value
            if len(self._values) > self._most:
                del self._values[next(iter(self._values))]

    def add(self, value: Value) -> str:
        """Gives its key: a ticket that nobody else can guess."""
        ticket = secrets.token_urlsafe(12)
        self.put(ticket, value)
        return ticket
