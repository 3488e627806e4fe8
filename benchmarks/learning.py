"""What the learners' benchmarks share."""

import tempfile
from contextlib import closing, contextmanager
from secrets import token_hex

from agents.learning.recipe import read_recipe
from agents.learning.training import Order, train
from common.paths import home
from db.log import Log
from games.library import find


@contextmanager
def trained(game, agent, steps=None, minutes=None, seed=1):
    """The result and its log, neither of which is kept."""
    order = Order(find(game), read_recipe(agent), steps, minutes, seed, f"benchmark-{token_hex(4)}")
    with tempfile.TemporaryDirectory() as folder, closing(Log(f"{folder}/log.db")) as log:
        try:
            yield train(log, order), log
        finally:
            for path in (home() / "agents").glob(f"{order.name}.*"):
                path.unlink()
