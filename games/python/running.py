"""Running a user's Python file that defines a game or an agent. It is a program, and can do whatever they can."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from inspect import isabstract
from pathlib import Path
from traceback import extract_tb
from types import ModuleType
from typing import Any

from common.errors import ParlourError
from games.files import bytes_of

_LARGEST_FILE = 16 * 2**20


def code_at(path: Path) -> bytes:
    return bytes_of(path, _LARGEST_FILE)


def digest(code: bytes) -> str:
    return sha256(code).hexdigest()[:12]


def class_in(code: bytes, path: str, base: type) -> type:
    module = sys.modules[f"parlour_{digest(code)}"] = ModuleType(f"parlour_{digest(code)}")
    vars(module).update(__file__=path, print=_print_aside)
    with blaming(path):
        exec(compile(code, path, "exec"), vars(module))
    own = (each for each in vars(module).values() if isinstance(each, type) and each.__module__ == module.__name__)
    found = [each for each in own if issubclass(each, base)]
    found = [each for each in found if not isabstract(each)] or found
    if len(found) != 1:
        raise ParlourError(f"{Path(path).name} must define one subclass of {base.__name__}, and has {len(found)}.")
    return found[0]


@contextmanager
def blaming(path: str) -> Iterator[None]:
    """Whatever goes wrong in the block is told as a mistake in that file, with its line."""
    try:
        yield
    except ParlourError:
        raise
    except Exception as error:
        lines = [frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == path]
        line = lines[-1] if lines else getattr(error, "lineno", None)
        raise ParlourError(
            f"{Path(path).name}{f', line {line}' * bool(line)}: {type(error).__name__}: {error}"
        ) from error


def _print_aside(*values: object, **options: Any) -> None:
    """Standard output may be holding JSON."""
    options.setdefault("file", sys.stderr)
    print(*values, **options)
