"""Downloading a pack. Every file is checked before any game is installed."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from hashlib import sha256
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen
from zipfile import is_zipfile

from common.errors import ParlourError, quoted
from common.progress import Progress, silent
from games import library
from games.installing import Added, add
from games.packs import MACHIAVELLI_PAGE, PACKS, PackFile, pack_files

_AT_ONCE = 8
_PATIENCE = 30
_LARGEST_FILE = 8 * 2**20
_ARCHIVE_BYTES = 459_176_880


def get(name: str, address: str | None = None, progress: Progress = silent) -> Added:
    """`address` is that of a copy of the pack's folder, or of its archive."""
    if (name := name.casefold()) not in PACKS:
        raise ParlourError(f"There is no pack {quoted(name)}. Choose from: {', '.join(PACKS)}.")
    address = (address or PACKS[name].address).rstrip("/")
    if not address.startswith(("http://", "https://")):
        raise ParlourError("--from takes an http:// or https:// address. For a folder, use `parlour games add`.")
    if name == "machiavelli":
        return _get_archive(address, progress)
    wanted = [each for each in pack_files() if each.pack == name]
    with TemporaryDirectory(prefix="parlour-") as staging, ThreadPoolExecutor(_AT_ONCE) as pool:
        try:
            for done, _ in enumerate(pool.map(partial(_fetch, address, Path(staging)), wanted), 1):
                progress(f"Downloading {name}", done / len(wanted))
        finally:
            pool.shutdown(cancel_futures=True)
        return add(Path(staging), progress)


def _get_archive(address: str, progress: Progress) -> Added:
    """Beside the library, since a temporary folder may be held in memory."""
    library.folder().mkdir(exist_ok=True)
    with TemporaryDirectory(prefix=".getting-", dir=library.folder()) as staging:
        path = Path(staging, "game_data.zip")
        try:
            with urlopen(address, timeout=_PATIENCE) as response, path.open("wb") as file:
                size = int(response.headers.get("Content-Length") or _ARCHIVE_BYTES)
                while chunk := response.read(2**20):
                    if file.write(chunk) and file.tell() > 4 * _ARCHIVE_BYTES:
                        raise ValueError("it is far larger than the published archive")
                    progress("Downloading machiavelli", min(file.tell() / size, 1))
            if not is_zipfile(path):
                raise ValueError("the host sent something other than the whole archive")
        except (OSError, HTTPException, ValueError) as error:
            raise ParlourError(
                f"Cannot download MACHIAVELLI's games: {getattr(error, 'reason', error)}. Nothing was installed.",
                f"Open {MACHIAVELLI_PAGE} in a browser and download game_data.zip. Do not unpack it.",
                "Then run `parlour games add game_data.zip`. Parlour knows its published password.",
            ) from error
        return add(path, progress)


def _fetch(address: str, staging: Path, wanted: PackFile) -> None:
    path = staging / wanted.file
    try:
        with urlopen(f"{address}/{wanted.file}", timeout=_PATIENCE) as response:
            data = response.read(_LARGEST_FILE)
        if sha256(data).hexdigest() != wanted.sha256:
            raise ValueError("it is not the published file")
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(data)
    except (OSError, HTTPException, ValueError) as error:
        raise ParlourError(
            f"Cannot download {wanted.file} from {address}: {getattr(error, 'reason', error)}. Nothing was installed.",
            "Try again, or fetch the pack another way and use `parlour games add FOLDER`.",
        ) from error
