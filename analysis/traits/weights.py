"""Which weights are in use. This loads no torch, so that labels in the cache cost nothing."""

from functools import lru_cache
from hashlib import file_digest
from pathlib import Path

from common.paths import home

SHIPPED = Path(__file__).with_name("weights.safetensors")


def retrained() -> Path:
    return home() / "traits.safetensors"


def in_use() -> Path:
    return own if (own := retrained()).is_file() else SHIPPED


def version(path: Path) -> str:
    status = path.stat()
    return _digest(path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4)
def _digest(path: Path, *stamp: int) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()[:12]
