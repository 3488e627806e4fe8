"""Where Parlour keeps its files."""

import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from common.errors import ParlourError


def home() -> Path:
    """The folder that holds the log. It is made on first use, readable by its owner alone."""
    folder = Path(os.environ.get("PARLOUR_HOME") or user_data_path("parlour")).expanduser().absolute()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ParlourError(f"Cannot use {folder} as Parlour's folder (PARLOUR_HOME): {error.strerror}.") from error
    return folder


def cache() -> Path:
    """For what can be worked out again."""
    folder = home() / "cache"
    with suppress(OSError):
        folder.mkdir(exist_ok=True)
    return folder
