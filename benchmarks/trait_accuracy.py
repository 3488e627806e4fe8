"""The trait classifier on what it was not trained on.

Usage: trait_accuracy.py [QUESTIONNAIRE.csv ...], each with the columns text, trait and valence. `trait_cases.csv` holds
game actions that were model-written and model-labelled apart from the training data.
"""

import csv
import sys
from collections import Counter
from pathlib import Path
from statistics import fmean

from analysis.traits.classifier import classifier
from analysis.traits.names import TRAITS


def labelled(path, action):
    with open(path, encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    for row, labels in zip(
        rows, classifier().label([(r.get("observation", ""), r[action]) for r in rows]), strict=True
    ):
        row["shown"], row["right"] = labels.shown, labels.shown.get(row["trait"], 0) == int(row["valence"])
    return rows


def share(rows):
    return f"{fmean(row['right'] for row in rows):.1%}"


if __name__ == "__main__":
    for path in sys.argv[1:]:
        rows = labelled(path, "text")
        constant = max(Counter(row["valence"] for row in rows).values()) / len(rows)
        neutral = fmean(row["trait"] not in row["shown"] for row in rows)
        print(
            f"{Path(path).name}: {share(rows)} of {len(rows)}, {neutral:.1%} neutral; a constant scores {constant:.1%}"
        )
    rows = labelled(Path(__file__).with_name("trait_cases.csv"), "action")
    actions, plain, pairs = ([row for row in rows if row["kind"] == kind] for kind in ("action", "plain", "pair"))
    print(f"Game actions: {share(actions)} of {len(actions)}")
    print(", ".join(f"{trait} {share(row for row in actions if row['trait'] == trait)}" for trait in TRAITS))
    print(f"Neutral cases that get a label: {fmean(not row['right'] for row in actions if row['valence'] == '0'):.1%}")
    print(f"Plain moves that draw any trait: {fmean(bool(row['shown']) for row in plain):.1%} of {len(plain)}")
    both = [first["right"] and second["right"] for first, second in zip(pairs[::2], pairs[1::2], strict=True)]
    print(f"Pairs with both halves right: {fmean(both):.1%} of {len(both)}")
