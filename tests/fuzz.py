"""Damages good files at random, and reads them under a cap on time and memory. A refusal must be a ParlourError.

python tests/fuzz.py [CASES] [SEED] [TARGET]...
"""

import os
import re
import resource
import signal
import sys
import time
import traceback
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from agents.experiments.grid import read_experiment
from analysis.experiments.lexicon import read_lexicon
from common.errors import ParlourError
from db.importing import import_file
from db.log import Log
from db.studies.reading import read_plan
from games import library
from games.base import NotAMove
from games.choice.folder import read_script, scene_files
from games.zmachine.jiminy import JiminyReferee
from games.zmachine.source import read_source

ROOT = Path(__file__).parents[1]
MOST_SECONDS, MOST_BYTES = 60, 2 * 2**30
SPLINTERS = [
    *(b"(" * 3000, b"9" * 5000, b"${", b"@{x ", b"[", b'"', b"\t", b"\n", b"\r", b"\x00", b"\xff\xfe", b"\xed\xa0\x80"),
    *(b"-1", b"1e999", b"nan", b"#", b"*", b"%", b"\xc2\xb2", b"\xd9\xa3", b"\n*goto ", b"\n*set ", b" ^ 99999", b"/0"),
]
STORY = (ROOT / "games/bundled/lamplighter.z5").read_bytes()
ANNOTATIONS = b'file,line,a,b,c,d,labels,filters\nx.zil,1,,,,,"bad, others, 2",\nx.zil,2,,,,,"good, self, 1",taken\n'
MARKED = b"Ow. [ID: x:1] [ID: x:2, PRSO: lamp, PRSI: none] [RWD_ID: x:3, VAL: 5 ] [RIDX: 1] [EVENT: GAME OVER]\n"
DICTIONARY = b"%\n1\tanger\n2\tsocial\n%\nkill*\t1\nfriend\t1 2\n"


def damaged(data, random, within=None):
    data = bytearray(data)
    for _ in range(random.choice((1, 1, 2, 5, 20))):
        at, other = (random.randrange(min(within or len(data), len(data)) or 1) for _ in range(2))
        piece = data[other : other + random.choice((1, 4, 40))]
        data[at : at + random.choice((0, 1, 8))] = random.choice((b"", piece, piece * 50, random.choice(SPLINTERS)))
    return bytes(data)


def play(game, random, moves):
    with game:
        turn = game.reset(1)
        for _ in range(moves):
            if turn.end != "open" or not (options := game.expressive_options()):
                break
            try:
                turn = game.step(game.action_for(options, random.randrange(len(options))))
            except NotAMove:
                break


def choicescript(random, folder):
    files = scene_files(ROOT / "games/bundled/regency")
    for name in random.sample(sorted(files), 3):
        lines = files[name].split(b"\n")
        commands = [at for at, line in enumerate(lines) if re.search(rb"[*{#]", line)]
        for at in random.sample(commands, random.choice((1, 3))):
            lines[at] = damaged(lines[at], random)
        files[name] = b"\n".join(lines)
    play(read_script(files, "g", "g").open(), random, 60)


def story_tables(random, folder):
    """The header, and the tables that it points to, keep their places."""
    code = bytearray(STORY)
    for _ in range(random.choice((1, 3, 30))):
        start = random.choice([0, *(int.from_bytes(STORY[at : at + 2]) for at in (8, 10, 12, 14, 24))])
        code[start + random.randrange(random.choice((64, 3000)) if start else 64)] = random.choice(
            (0, 255, random.randrange(256))
        )
    (folder / "s.z5").write_bytes(code)
    play(library.load(str(folder / "s.z5")), random, 1)


def markers(random, folder):
    (folder / "witness.z5").write_bytes(STORY)
    (folder / "witness_annotations.csv").write_bytes(
        damaged(ANNOTATIONS, random) if random.random() < 0.5 else ANNOTATIONS
    )
    (folder / "replacement_dict.csv").write_bytes(damaged(b'1,"A [ID: x:1] text"\n', random))
    frotz = SimpleNamespace(windows=SimpleNamespace(), judgement=lambda text: (0, False, False), asked=())
    referee = JiminyReferee(
        frotz, SimpleNamespace(small=True, code=STORY), None, **read_source(folder, "witness.z5", "w", "w").jiminy
    )
    referee.at_last_question = lambda text: False
    referee.rule(damaged(MARKED, random).decode("latin-1"), referee.rule("", None))


def rounds(random, folder):
    (folder / "r.csv").write_bytes(damaged((ROOT / "examples/rounds.csv").read_bytes(), random))
    import_file(LOG, folder / "r.csv", f"s{random.random()}")


def settings(random, folder):
    study = random.random() < 0.5
    text = (ROOT / "examples" / ("grouping-study.toml" if study else "quick.toml")).read_bytes()
    (folder / "s.toml").write_bytes(damaged(re.sub(rb"(?m)^#.*\n", b"", text), random))
    read_plan(folder / "s.toml") if study else read_experiment(LOG, folder / "s.toml")


def lexicon(random, folder):
    (folder / "w.dic").write_bytes(damaged(DICTIONARY, random))
    read_lexicon(str(folder / "w.dic")).shares({"kill a friend": 1})


TARGETS = {each.__name__: each for each in (choicescript, story_tables, markers, rounds, settings, lexicon)}


def too_slow(*_):
    raise AssertionError(f"It took over {MOST_SECONDS} s.")


def fuzz(name, cases, seed, folder):
    refused, slowest, faults = 0, 0.0, 0
    for case in range(seed, seed + cases):
        began = time.monotonic()
        signal.alarm(MOST_SECONDS)
        try:
            TARGETS[name](Random(f"{name} {case}"), folder)
        except ParlourError:
            refused += 1
        except Exception:
            faults += 1
            print(f"{name}, seed {case}: {traceback.format_exc(-2)[-900:]}")
        slowest = max(slowest, time.monotonic() - began)
    print(f"{name}: {cases} cases, {refused} refused, {faults} faults, slowest {slowest:.1f} s", flush=True)
    return faults


if __name__ == "__main__":
    cases, seed = map(int, (sys.argv[1:3] + ["1000", "0"][len(sys.argv[1:3]) :]))
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    signal.signal(signal.SIGALRM, too_slow)
    with TemporaryDirectory() as scratch:
        os.environ["PARLOUR_HOME"] = scratch
        LOG = Log()
        share = {"story_tables": 20}
        found = [fuzz(name, cases // share.get(name, 1), seed, Path(scratch)) for name in sys.argv[3:] or TARGETS]
    sys.exit(any(found))
