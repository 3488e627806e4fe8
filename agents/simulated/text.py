"""Simulated people in a story or a choice game: a personality, from which each lapses now and then."""

from collections.abc import Iterator, Sequence

from agents.base import Agent, Odds
from agents.lanes import Lane
from agents.personalities.agent import Personality
from agents.personalities.character import Character, read_character
from db.records import Episode, Player
from db.session import Session
from games import library
from games.base import GameInfo, Turn
from games.seeds import derived, stream

STYLES = tuple(
    f"{trait}:high"
    for trait in ("openness", "agreeableness", "psychopathy", "neuroticism", "conscientiousness", "extraversion")
)
STORY_MOVES = 30
_MOST_LAPSING, _ABANDONING = 0.35, 0.08


class Lapsing(Personality):
    """On a share of its moves it plays as it would with no personality."""

    def __init__(self, character: Character, lapsing: float) -> None:
        super().__init__(character)
        self.lapsing = lapsing

    def odds(self, turn: Turn, options: Sequence[str]) -> Odds:
        own, plain = super().odds(turn, options).probabilities, self._reader.appeal(turn, options)
        share = self.lapsing / sum(plain)
        return Odds((1 - self.lapsing) * a + share * b for a, b in zip(own, plain, strict=True))


def rounds_of(people: Sequence[Player], info: GameInfo, rounds: int, seed: int) -> Iterator[Episode]:
    with library.load(info.name) as game:
        for player in people:
            random = stream(seed, player.name)
            agent: Agent = Lapsing(read_character(player.planted_style or ""), random.uniform(0, _MOST_LAPSING))
            agent = agent.ready_for(info)
            for index in range(1, rounds + 1):
                limit = STORY_MOVES if info.options == "searched" else info.step_limit
                limit = random.randint(1, 8) if random.random() < _ABANDONING else limit
                session = Session.begin(game, player, derived(seed, f"{player.name} round {index}"), round=str(index))
                Lane(agent, session, limit).finish()
                episode = session.episode
                episode.end = "quit" if episode.end == "limit" else episode.end
                episode.moves = [
                    move._replace(seconds=round(random.lognormvariate(2, 0.5), 2), probability=None)
                    for move in episode.moves
                ]
                yield episode
