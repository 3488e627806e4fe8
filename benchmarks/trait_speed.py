"""Labels for all eight traits, uncached and on one thread, beside flan-t5-base asked about each trait in turn.

Ours goes through the worker process and the cache, as any caller's would. Loading is left out on both sides.
"""

import csv
import os
import tempfile
import time
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = "1"

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from analysis.traits.classifier import classifier
from analysis.traits.examples import OURS, read_examples
from analysis.traits.names import TRAITS

PEER = "google/flan-t5-base"
PEER_ROWS = 12


def ours(rows):
    began = time.perf_counter()
    classifier().label(rows)
    return len(set(rows)) / (time.perf_counter() - began)


@torch.inference_mode()
def theirs(rows, tokenizer, model):
    """Its eight prompts go in one batch, and it writes one token for each."""
    began = time.perf_counter()
    for scene, action in rows:
        prompts = [f"{scene}\nAction: {action}\nIs this high, low or neutral in {trait}?" for trait in TRAITS]
        model.generate(**tokenizer(prompts, padding=True, return_tensors="pt"), max_new_tokens=1)
    return len(rows) / (time.perf_counter() - began)


if __name__ == "__main__":
    with Path(__file__).with_name("trait_cases.csv").open(encoding="utf-8") as file:
        cases = [(row["observation"], row["action"]) for row in csv.DictReader(file)]
    commands = [each[:2] for each in read_examples(OURS) if each.kind == "command"][:1000]
    peer = AutoTokenizer.from_pretrained(PEER), AutoModelForSeq2SeqLM.from_pretrained(PEER)
    with tempfile.TemporaryDirectory() as home:
        os.environ["PARLOUR_HOME"] = home
        classifier().label([("A warm-up.", "wait")])
        for name, rows in (("held-out cases", cases), ("commands, about eight to a scene", commands)):
            fast, slow = ours(rows), theirs(rows[:: len(rows) // PEER_ROWS], *peer)
            print(f"{name}: {fast:.0f} actions a second against {slow:.2f}, {fast / slow:.0f}×")
        print(f"cached: {ours(cases):.0f} a second")
