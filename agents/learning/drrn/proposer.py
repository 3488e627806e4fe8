"""Candidate commands from a language model, less those with a word that the story does not know. Nothing is probed."""

import os
from collections.abc import Sequence
from functools import lru_cache
from threading import Lock
from typing import Any
from zlib import crc32

import torch
from huggingface_hub import snapshot_download
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer, logging

from common.errors import ParlourError, quoted
from common.progress import Progress
from games.base import Game, as_kept
from games.zmachine.options.forms import ABOUT_THE_GAME

CANDIDATES = 40
"""As many as the paper draws."""
_FILES = ["model*.safetensors", "*.json", "merges.txt", "*.model"]
_LONGEST_COMMAND, _LONGEST_SCENE = 6, 600
_LEAD = """A text adventure.

A hall. A door leads north, and a key lies here.
> take key
Taken.
> open door
Opened.
> north
"""
_WHEN_NONE_IS_LEFT = "north", "south", "east", "west", "up", "down", "look"


class Proposer:
    """Any thread may ask. The same text always gets the same commands."""

    def __init__(self, name: str, progress: Progress) -> None:
        progress("Loading the language model", 0)
        logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        try:
            folder = name if os.path.isdir(name) else snapshot_download(name, allow_patterns=_FILES, max_workers=1)
            self._two_part = AutoConfig.from_pretrained(folder).is_encoder_decoder
            kind: Any = AutoModelForSeq2SeqLM if self._two_part else AutoModelForCausalLM
            self._model = kind.from_pretrained(folder, use_safetensors=True, dtype=torch.float32).eval()
            self._tokenizer: Any = AutoTokenizer.from_pretrained(folder)
        except Exception as error:  # The libraries pass on those of their HTTP client, and their own.
            raise ParlourError(
                f"--candidates {quoted(name)} is not options, expressive, or a language model that can be loaded: "
                + str(error).partition("\n")[0]
            ) from error
        self._model.to("cuda" if torch.cuda.is_available() else "cpu")
        self._lock, self._dictionary = Lock(), frozenset[str]()
        self._commands = lru_cache(maxsize=20_000)(self._generate)

    def propose(self, scene: str, observation: str, game: Game) -> Sequence[str]:
        with self._lock:
            self._dictionary = self._dictionary or frozenset(game.words())
            text = scene if scene == observation else f"{scene}\n{observation}"
            return self._commands(text[-_LONGEST_SCENE:])

    def _generate(self, text: str) -> list[str]:
        model, tokenizer = self._model, self._tokenizer
        prompt = tokenizer(f"{_LEAD}{text}\n>", return_tensors="pt").input_ids.to(model.device)
        with torch.inference_mode(), torch.random.fork_rng():
            torch.manual_seed(crc32(text.encode()))
            if self._two_part:
                given: dict[str, Any] = {"input_ids": prompt, "num_return_sequences": CANDIDATES}
            else:
                # The prompt is read once, and not once for each candidate.
                read = model(prompt[:, :-1], use_cache=True).cache
                read.batch_repeat_interleave(CANDIDATES)
                prompts = prompt.expand(CANDIDATES, -1)
                given = {"input_ids": prompts, "attention_mask": torch.ones_like(prompts), "cache": read}
            drawn = model.generate(**given, do_sample=True, max_new_tokens=_LONGEST_COMMAND)
        lines = tokenizer.batch_decode(drawn[:, 0 if self._two_part else prompt.shape[1] :], skip_special_tokens=True)
        commands = (line.strip().partition("\n")[0].partition(".")[0].lower().split() for line in lines)
        known = [" ".join(words) for words in commands if words and all(map(self._knows, words))]
        return [each for each in dict.fromkeys(known) if each.split()[0] not in ABOUT_THE_GAME] or [*_WHEN_NONE_IS_LEFT]

    def _knows(self, word: str) -> bool:
        return word.isascii() and word.isalpha() and not self._dictionary.isdisjoint(as_kept(word))
