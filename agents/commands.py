"""`parlour run`, `simulate` and `agents`."""

import sys
from pathlib import Path
from shlex import quote
from typing import Annotated

import typer

from common.errors import ParlourError, showable
from common.progress import on_stderr
from db.commands import open_log
from games.base import FAULT
from games.commands import AsJson, GameName, Seed
from games.seeds import MAX_SEED, or_fresh

commands = typer.Typer()


@commands.command()
def run(
    context: typer.Context,
    game: GameName,
    agent: Annotated[str | None, typer.Option("--agent", metavar="AGENT", help="A name from `parlour agents`.")] = None,
    moves: Annotated[Path | None, typer.Option(metavar="FILE", help="Play these actions, one a line.")] = None,
    episodes: Annotated[int, typer.Option(min=1, max=10**9, metavar="N", help="Episode i has seed --seed + i.")] = 1,
    seed: Seed = None,
    max_steps: Annotated[int | None, typer.Option(min=1, metavar="N", help="Cut each episode off here.")] = None,
    start: Annotated[
        float, typer.Option(min=0, max=99.999, metavar="PERCENT", help="Begin this far along the walkthrough.")
    ] = 0,
    options: Annotated[bool, typer.Option("--options", help="Keep the options on offer at each step.")] = False,
    as_json: AsJson = False,
) -> None:
    """Play without a screen. It is logged like any other play."""
    from orjson import OPT_APPEND_NEWLINE, dumps

    from agents import headless, library
    from agents.base import seed_for
    from db.names import counted
    from db.recording import save_in_batches
    from games.library import load

    if (agent is None) == (moves is None):
        raise ParlourError("Give either --agent AGENT or --moves FILE.")
    log, total, done = open_log(context), 0, 0
    with load(game) as playing, on_stderr() as progress:
        player = None if agent is None else library.load(log, agent, playing.info)
        actions = headless.read_moves(playing, moves) if moves else []
        first = seed_for([player] if player else [], seed)
        seeds, way = range(first, first + episodes), headless.part_way(log, playing, start) if start else []
        if first + episodes - 1 > MAX_SEED:
            raise ParlourError(f"The last episode's seed would be above {MAX_SEED}. Give a lower --seed.")
        if player:
            player.prepare(progress, eagerly=False)
            played = headless.agent_episodes(playing, player, seeds, max_steps, options, way)
        else:
            played = headless.scripted_episodes(log, playing, actions, seeds, max_steps, options, way)
        played = headless.summarised(playing, played) if as_json else played
        for done, episode in enumerate(save_in_batches(log, played), 1):
            if fault := episode.turn.state.get(FAULT):
                print(showable(f"Episode {episode.id} stopped: {fault}"), file=sys.stderr)
            total += len(episode.moves)
            if as_json:
                sys.stdout.buffer.write(dumps(headless.as_data(episode), option=OPT_APPEND_NEWLINE))
            else:
                outcome = f"{episode.end} after {counted(len(episode.moves), 'move')}"
                if playing.info.options != "implied" and episode.turn.score is not None:
                    outcome += f", score {episode.turn.score:g}"
                print(f"Episode {episode.id}: {episode.player.name}, seed {episode.seed}, {outcome}")
            if done < episodes and (done % 500 == 0 or not playing.info.brief) and not sys.stdout.isatty():
                progress("Playing", done / episodes)
    if episodes > 1 and not as_json:
        print(f"{counted(done, 'episode')}, {total / done:.1f} moves on average.")


@commands.command()
def simulate(
    context: typer.Context,
    game: GameName,
    players: Annotated[int, typer.Option(min=1, max=10**6, metavar="N", help="How many simulated people.")] = 54,
    study: Annotated[str, typer.Option(metavar="NAME", help="The study to add them to.")] = "simulated",
    rounds: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="Rounds that each plays.")] = 3,
    styles: Annotated[int, typer.Option(min=1, max=6, metavar="N", help="How many styles to plant.")] = 4,
    personalities: Annotated[
        list[str] | None, typer.Option("--personality", metavar="NAME", help="Plant this, in a text game. Repeat it.")
    ] = None,
    seed: Seed = None,
) -> None:
    """Log a cohort of simulated people with known styles."""
    from agents.simulated import cohorts
    from db.names import counted
    from games.library import find

    info, seed = find(game), or_fresh(seed)
    with on_stderr() as progress:
        cohorts.simulate(open_log(context), info, players, study, seed, rounds, personalities or styles, progress)
    print(f"Logged {counted(players, 'simulated person')}, {counted(rounds, 'round')} each, with seed {seed}.")
    print(f"To group them: parlour analyze {quote(info.name)} --study {quote(study.strip())}")


@commands.command("agents")
def list_agents(context: typer.Context) -> None:
    """List the agents, and which games each can play."""
    from rich.cells import cell_len, set_cell_size

    from agents.library import available

    rows = [("AGENT", "PLAYS", "")] + [(a.name, a.game or a.scope, a.blurb) for a in available(open_log(context))]
    rows.append(("twin:PARTICIPANT", "any game", "The double of anyone who has played that kind of game."))
    names, games = (max(cell_len(row[column]) for row in rows) for column in (0, 1))
    for name, plays, blurb in rows:
        print(f"{set_cell_size(name, names)}  {set_cell_size(plays, games)}  {blurb}".rstrip())
