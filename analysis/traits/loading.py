"""Putting the classifier together from the pretrained encoder, downloaded on first use, and our own weights."""

import os
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import snapshot_download
from orjson import loads
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from tqdm import tqdm

from analysis.traits.network import Network
from common.errors import ParlourError
from common.progress import Progress

ENCODER = "sentence-transformers/all-MiniLM-L12-v2"
RANK = 32
FOLDER_VARIABLE = "PARLOUR_ENCODER"
_FILES = ["config.json", "model.safetensors", "tokenizer.json"]
_MEGABYTES = 135


def untrained(progress: Progress) -> Network:
    """From the encoder's files as they are, since importing transformers would take longer than all the rest."""
    folder = Path(encoder_folder(progress))
    progress("Loading the trait classifier", 0)
    torch.manual_seed(0)
    try:
        tokenizer, config = (
            Tokenizer.from_file(str(folder / "tokenizer.json")),
            loads((folder / "config.json").read_bytes()),
        )
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return Network(load_file(folder / "model.safetensors"), config, tokenizer, RANK).eval()
    except Exception as error:  # The tokenizer's library raises nothing more particular.
        raise ParlourError(f"The encoder in {folder} cannot be read. Delete it, and try again. {error}") from error


def load(path: Path, progress: Progress) -> Network:
    network = untrained(progress)
    try:
        with safe_open(path, "pt") as file:
            mark = (file.metadata() or {}).get("encoder")
        if mark != _mark(network):
            raise ParlourError(f"The weights in {path} were trained on another encoder than this {ENCODER}.")
        network.load_state_dict(load_file(path))
    except (SafetensorError, RuntimeError) as error:
        raise ParlourError(f"{path} is damaged. Delete it, or run `parlour train-traits` again.") from error
    return network


def save(network: Network, path: Path) -> None:
    weights = {name: each.half().cpu().contiguous() for name, each in network.state_dict().items()}
    save_file(weights, draft := path.with_suffix(".draft"), {"encoder": _mark(network)})
    draft.replace(path)


def _mark(network: Network) -> str:
    """Tells one set of pretrained weights from another that has taken its name."""
    return f"{ENCODER} {network.words.cpu().double().abs().sum():.0f}"


def encoder_folder(progress: Progress) -> str:
    if folder := os.environ.get(FOLDER_VARIABLE):
        if not _is_whole(folder):
            raise ParlourError(f"{FOLDER_VARIABLE} must name a folder that holds {', '.join(_FILES)}.")
        return folder

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            self._bytes, self._counts_bytes = 0, options.get("unit") == "B"
            super().__init__(*arguments, **options | {"disable": True})

        def update(self, n: float | None = 1) -> None:
            if self._counts_bytes:
                self._bytes += int(n or 0)
                progress(f"Downloading the encoder, once ({_MEGABYTES} MB)", min(self._bytes / _MEGABYTES / 1e6, 1))

    reason: object = "some of its files are missing"
    for offline in (True, False):
        try:
            folder = snapshot_download(
                ENCODER, allow_patterns=_FILES, local_files_only=offline, max_workers=1, tqdm_class=Bar
            )
        except Exception as error:  # The library passes on those of its HTTP client, and its own.
            reason = type(error).__name__
        else:
            if _is_whole(folder):
                return folder
        if offline:
            progress(f"Downloading the encoder, once ({_MEGABYTES} MB)", 0)
    raise ParlourError(
        f"Personalities need the encoder {ENCODER}, and it cannot be downloaded from huggingface.co ({reason}).",
        f"Go online once, or copy its files ({', '.join(_FILES)}) to a folder and name that in {FOLDER_VARIABLE}.",
    )


def _is_whole(folder: str) -> bool:
    return all(Path(folder, name).is_file() for name in _FILES)
