"""Adding a simulated cohort to a study."""

import re
from collections.abc import Sequence

from agents.personalities.character import read_character
from agents.simulated import number, text
from common.errors import ParlourError
from common.progress import Progress, silent
from db.log import Log
from db.names import checked_name
from db.players import games_played
from db.recording import save_in_batches
from db.records import Player
from games.base import GameInfo
from games.seeds import stream


def simulate(
    log: Log,
    game: GameInfo,
    players: int,
    study: str,
    seed: int,
    rounds: int = 3,
    styles: int | Sequence[str] = 4,
    progress: Progress = silent,
) -> None:
    """`styles` are personalities, or how many of the usual styles to take. Those of the study's simulated people who
    have one of them, and have not played this game, play first. The rest are new."""
    study, numbers = checked_name(study, "study's name"), {each.name: each for each in number.STYLES}
    if isinstance(styles, int):
        names = list(numbers if game.options == "implied" else text.STYLES)[:styles]
    elif game.options == "implied":
        raise ParlourError("--personality is for stories and choice games. The number game takes --styles.")
    else:
        names = [str(read_character(each)) for each in styles]
    played = games_played(log, study=study)
    known = {
        int(match[1]): each
        for who in played.values()
        for each in who.values()
        if each.kind == "simulated" and (match := re.fullmatch(r"sim-(\d+)", each.name))
    }
    veterans = set(played.get(game.name, {}).values())
    people = [each for _, each in sorted(known.items()) if each not in veterans and each.planted_style in names][
        :players
    ]
    planted = [names[index % len(names)] for index in range(players - len(people))]
    stream(seed, "styles").shuffle(planted)
    first = max(known, default=0) + 1
    people += [Player("simulated", f"sim-{n:03}", study, style) for n, style in enumerate(planted, first)]
    if game.options == "implied":
        episodes = number.rounds_of([(each, numbers[each.planted_style or ""]) for each in people], rounds, seed)
    else:
        episodes = text.rounds_of(people, game, rounds, seed)
    for done, _ in enumerate(save_in_batches(log, episodes)):
        if done % 500 == 0 or game.options != "implied":
            progress("Simulating people", done / (players * rounds))
