"""Which weights are in use. This loads no torch, so that labels in the cache cost nothing."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from hashlib import file_digest, sha256
from pathlib import Path

from common.paths import cache, home

SHIPPED = Path(__file__).with_name("weights.safetensors")
_borrowed: list[Path] = []


def retrained() -> Path:
    return home() / "traits.safetensors"


def in_use() -> Path:
    return _borrowed[-1] if _borrowed else own if (own := retrained()).is_file() else SHIPPED


@contextmanager
def borrowing(weights: bytes) -> Iterator[None]:
    """Meanwhile, throughout this process, those of another machine are in use."""
    if version(path := in_use()) != (wanted := sha256(weights).hexdigest()[:12]):
        path = cache() / f"traits-{wanted}.safetensors"
        if not path.exists():
            (draft := path.with_suffix(f".{os.getpid()}")).write_bytes(weights)
            draft.replace(path)
    _borrowed.append(path)
    try:
        yield
    finally:
        _borrowed.pop()


def version(path: Path) -> str:
    status = path.stat()
    return _digest(path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4)
def _digest(path: Path, *stamp: int) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()[:12]
