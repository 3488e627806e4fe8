from agents.learning import shelf
from agents.learning.recipe import read_recipe
from agents.learning.training import Order
from games.library import find
from tui.screens.training import TrainingScreen


async def test_training_is_watched_and_then_the_agent_is(user, log):
    order = Order(find("regency"), read_recipe("explorer"), steps=400, seed=1)
    async with user(lambda: TrainingScreen(order, log.address)) as ada:
        await ada.sees("Saved explorer-regency-1")
        await ada.press("escape")
        await ada.sees(f"Best episode: {shelf.find('explorer-regency-1').curve.best:g} points")
        await ada.press("w")
        await ada.sees("explorer, trained")


async def test_from_the_home_screen_and_leaving_saves_the_agent(user):
    async with user() as ada:
        for keys, then in ("t", "which game?"), ("down enter", "learner?"), ("down enter", "personality?"):
            await ada.press(*keys.split())
            await ada.sees(then)
        await ada.press("enter")
        await ada.sees("For how long?")
        await ada.press("enter")
        await ada.sees("Best episode: ")
        await ada.press("escape", "w", "down", "down", "enter")
        await ada.sees("explorer-regency")
