"""How often a Jiminy walkthrough's next state is among the options. Needs `parlour games get jiminy`.

A state is every object's place and attributes, and the score. Moves that change none of those are not counted.
"""

import marshal
import time

from games import library
from games.zmachine.tables import Tables

STATES = 40


def world(game, tables, turn):
    memory = marshal.loads(game.snapshot()[0])[0][0]
    attributes = [memory[at : at + tables.attribute_bytes] for at in map(tables.address_of, tables.objects)]
    return turn.score, tuple(tables.parents(memory)), tuple(attributes)


def measure(name):
    [story] = library.folder().glob(f"{name}/*.z?")
    tables, found, changing, seconds = Tables(story.read_bytes()), 0, 0, []
    with library.load(name) as game:
        actions, seed = game.walkthrough()
        turn = game.reset(seed)
        sampled = {int((index + 0.5) * len(actions) / STATES) for index in range(STATES)}
        for index, action in enumerate(actions):
            before, start = world(game, tables, turn), game.snapshot()
            turn = game.step(action)
            if index in sampled and (goal := world(game, tables, turn)) != before:
                after, began = game.snapshot(), time.perf_counter()
                game.restore(start)
                options = game.options()
                seconds.append(time.perf_counter() - began)
                changing += 1
                for option in options:
                    game.restore(start)
                    if world(game, tables, game.step(option)) == goal:
                        found += 1
                        break
                game.restore(after)
            if turn.end != "open":
                break
    print(
        f"{name:<24}{found:>4} of {changing:<4}{found / changing:>6.0%}{1000 * sum(seconds) / changing:>6.0f} ms",
        flush=True,
    )
    return found, changing


if __name__ == "__main__":
    names = [each.name for each in library.installed() if each.name.startswith("jiminy/")]
    found, changing = map(sum, zip(*map(measure, names), strict=True))
    print(f"{'together':<24}{found:>4} of {changing:<4}{found / changing:>6.0%}")
