"""Cache a function by the values of its arguments, so that an edit redoes only what it changed."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import wraps
from threading import Lock
from typing import Any, ParamSpec, TypeVar
from weakref import WeakValueDictionary

import numpy as np

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class KeyedByIdentity:
    """The base of a dataclass that is too large to compare field by field."""


def cached_by_value(
    recent: int,
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Keep the `recent` latest results, and any older one that is still in use elsewhere.

    Arrays, mappings, sequences and dataclasses count as equal if their contents are. Results are
    shared, so they must not be changed.
    """

    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        latest: OrderedDict[Hashable, Result] = OrderedDict()
        in_use: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
        lock = Lock()

        @wraps(function)
        def cached(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            key = _key((args, kwargs))
            with lock:
                result = latest.pop(key) if key in latest else in_use.get(key)
            if result is None:
                result = function(*args, **kwargs)
                if isinstance(result, np.ndarray):
                    result.flags.writeable = False
            with lock:
                latest[key] = result
                if len(latest) > recent:
                    latest.popitem(last=False)
                with suppress(TypeError):  # None and tuples cannot be referred to weakly
                    in_use[key] = result
            return result

        return cached

    return decorate


def _key(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, value.tobytes()
    if isinstance(value, tuple | list):
        return tuple(map(_key, value))
    if isinstance(value, Mapping):
        return tuple(map(_key, value.items()))
    if is_dataclass(value) and not isinstance(value, KeyedByIdentity):
        return type(value), *(_key(getattr(value, field.name)) for field in fields(value))
    return value
