"""A checksum of a value and of all that it holds, which is the same in every process."""

import hashlib
from collections.abc import Iterable, Mapping, Set
from dataclasses import fields, is_dataclass
from functools import partial
from types import FunctionType
from typing import Any

import numpy as np
from msgspec import Struct, structs


class Fingerprints:
    """Every field of a value is read, so a new one cannot be forgotten.

    A class that is no plain value gives `fingerprinted()`, or else raises TypeError. A dataclass
    that several values share is read once, so none may change while this is in use.
    """

    def __init__(self) -> None:
        self._known: dict[int, tuple[object, bytes]] = {}  # each value is held, to keep its id

    def of(self, value: Any) -> bytes:
        if known := self._known.get(id(value)):
            return known[1]
        checksum = hashlib.sha256(f"{_name(type(value))}:".encode())
        for part in self._parts(value):
            checksum.update(part)
        if is_dataclass(value):
            self._known[id(value)] = value, checksum.digest()
        return checksum.digest()

    def _parts(self, value: Any) -> Iterable[bytes]:
        match value:
            case None | bool() | int() | float() | str() | np.generic():
                return [ascii(value).encode()]
            case bytes():
                return [value]
            case np.ndarray() if not value.dtype.hasobject:
                return [self.of((value.dtype.str, value.shape)), value.tobytes()]
            case tuple() | list():
                return map(self.of, value)
            case Set():
                return sorted(map(self.of, value))
            case Mapping():
                return map(self.of, value.items())
            case Struct():
                return map(self.of, structs.astuple(value))
            case partial():
                return map(self.of, (value.func, value.args, value.keywords))
            # A lambda or an inner function may hold values that cannot be seen.
            case FunctionType() if "<" not in value.__qualname__:
                return [_name(value).encode()]
        if is_dataclass(value):
            return (self.of(getattr(value, field.name)) for field in fields(value))
        if hasattr(value, "fingerprinted"):
            return [self.of(value.fingerprinted())]
        raise TypeError(f"{value!r} has no fingerprint")


def _name(definition: Any) -> str:
    return f"{definition.__module__}.{definition.__qualname__}"
