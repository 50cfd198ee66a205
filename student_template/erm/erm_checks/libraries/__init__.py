"""One adapter for each library. A module in this folder is found by itself, by its `ADAPTER`.

An adapter imports its library only once one of its values turns up, since that is slow.
"""

import pkgutil
from functools import lru_cache
from importlib import import_module

from ..adapter import Adapter

ADAPTERS: list[Adapter] = [
    import_module(f"{__name__}.{module.name}").ADAPTER for module in pkgutil.iter_modules(__path__)
]
_BY_PACKAGE = {adapter.package: adapter for adapter in ADAPTERS}


def adapter_for(value: object) -> Adapter | None:
    kind: type = type(value)
    return _adapter_of(kind)


@lru_cache(maxsize=256)
def _adapter_of(kind: type) -> Adapter | None:
    packages = (str(base.__module__).partition(".")[0] for base in kind.__mro__)
    return next((_BY_PACKAGE[package] for package in packages if package in _BY_PACKAGE), None)
