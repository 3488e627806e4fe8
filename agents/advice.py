"""What an agent would do in a person's position."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from agents.base import Agent, Odds, Sampler
from analysis.traits.names import Shown
from common.errors import ParlourError
from db.records import Move
from games.base import Game, GameInfo, Turn
from games.seeds import derived


class Advice(NamedTuple):
    agent: str
    action: str
    words: str
    probability: float
    shown: Shown
    turn: Turn
    """It holds for this turn alone."""

    def noted(self, action: str) -> dict[str, Any]:
        """For the log, beside the move that the person made with it on screen."""
        told = {"agent": self.agent, "action": self.action, "probability": self.probability, "traits": dict(self.shown)}
        return {"advice": told | {"taken": action.casefold() == self.action.casefold()}}


def ready_to_advise(agent: Agent, game: GameInfo) -> Agent:
    if (adviser := agent.ready_for(game)).script:
        raise ParlourError(f"{adviser.name} knows only its own way through, so it cannot advise. Race it instead.")
    return adviser


def advise(agent: Agent, game: Game, seed: int, moves: Sequence[Move], turn: Turn) -> Advice | None:
    """`game` is a copy that stands where the person does. The same position always gets the same advice."""
    mind = agent.afresh()
    for move in moves:
        mind.observe(move.before, move.action, move.after)
    seen = turn._replace(measures={})
    if not (options := mind.options_in(game, seen)):
        return None
    odds = mind.odds(seen, options)
    among = _likeliest(odds) if agent.labels and game.info.options == "searched" else odds
    chosen = Sampler(agent, game.info, derived(seed, f"advice {len(moves)}"), lane=1).draw(among)
    shown = odds.shown[chosen] if odds.shown else {}
    return Advice(
        agent.name, game.action_for(options, chosen), options[chosen], odds.probabilities[chosen], shown, turn
    )


def _likeliest(odds: Odds) -> Odds:
    """In a story a personality also tries things out of character, to get about. As advice those would mislead."""
    ties = odds.probabilities.count(best := max(odds.probabilities))
    return Odds((each == best) / ties for each in odds.probabilities)
