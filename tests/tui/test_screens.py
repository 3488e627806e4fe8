import asyncio

import pytest

from agents.baselines import Halver, RandomAgent
from agents.showing import Showing
from games.number.game import NumberGame
from tui.screens.watch import WatchScreen


async def test_watching_can_be_paused_stepped_and_sped_up(user, log, sql):
    def paused():
        screen = WatchScreen(Showing(log, NumberGame.info, [Halver(), RandomAgent(), Halver(), Halver()], 3))
        screen.paused = True
        return screen

    async with user(paused) as ada:
        await ada.press("right", "right")
        await ada.sees("move 2")
        assert ada.screen.count("odds of last move") == 4
        await asyncio.sleep(1.2)
        assert sql("SELECT count(*) FROM steps") == [(8,)]
        await ada.press(*"++++", "space")
        await ada.sees("Finished · 30 a second")
        assert ada.screen.count("Found 38") == 4


async def test_leaving_a_showing_marks_its_episodes(user, sql):
    async with user() as ada:
        await ada.press("w", "enter", "space", "down", "space", "enter", "right")
        await ada.sees("Bigger than 500?")
        await ada.press("escape")
        await ada.sees("Players and groups")
    assert sql('SELECT DISTINCT agent, "end" FROM episodes ORDER BY 1')[0] == ("halver", "quit")


async def test_too_few_players_get_a_sentence_on_screen(user):
    async with user() as ada:
        await ada.press("g")
        await ada.sees("Nobody has played so far")
        await ada.press("w", "r", "a", "enter")
        await ada.sees("nobody to analyse")


async def test_history_pages_through_a_long_log(user, parlour):
    parlour("run number --agent halver --episodes 250")
    async with user() as ada:
        await ada.press("h")
        await ada.sees(" 250 ")
        await ada.press(*["pagedown"] * 15, "enter")
        await ada.sees("episode 1 ")


async def test_import_and_export_from_the_screen(user, tmp_path):
    (tmp_path / "cwd/a.csv").write_text("participant,round,question,number,answer\nBo,1,equal,5,yes\n")
    async with user() as ada:
        await ada.press("g", "p", "i")
        await ada.enters("a.csv")
        await ada.press("enter")
        await ada.sees("Imported 1 round")
        await ada.press("enter", "e")
        await ada.enters("out")
        await ada.sees("Exported 1 participant")
    assert "Bo" in (tmp_path / "cwd/out/steps.csv").read_text()


@pytest.mark.parametrize("name", ["[/b]", "Zoë 李", "[@click=a]$x\\"])
async def test_names_show_as_typed_on_every_screen(user, parlour, tmp_path, name):
    rows = [f"{who},1,bigger,{number},no" for who in (name, "a", "b", "c") for number in (500, 250, 125)]
    (tmp_path / "in.csv").write_text("\n".join(["participant,round,question,number,answer", *rows]), encoding="utf-8")
    parlour("import", tmp_path / "in.csv", "--study", name)
    parlour("analyze number --study", name)
    agent = f"ap:{name}/1"
    async with user(name=name, size=(120, 40)) as ada:
        journey = [
            ([], f"Playing as {name}"),
            (["w", "enter"], agent),
            (["escape", "g"], agent),
            (["a"], f"Study: {name}"),
            (["escape", "p"], f"groups from {name}"),
            (["enter"], name),
            (["enter"], f"─ {name} ─"),
            (["escape", "escape", "escape", "w"], f"─ {agent} ─"),
            (["r"], f"─ {name} ─"),
        ]
        for keys, text in journey:
            await ada.press(*keys)
            await ada.sees(text)
        await ada.enters(f"={ada.app.screen.race.person.game.snapshot()[0]}")
        await ada.sees(f"questions  {agent}")


async def test_a_name_with_a_control_character_is_refused_with_the_reason(user):
    async with user() as ada:
        await ada.press("n")
        ada.app.screen.query_one("Input").value = "\u202eevil"
        await ada.press("enter")
        await ada.sees("holds a control character")
        assert ada.app.player.name == "Ada"


async def test_the_groups_screen_switches_method_and_stage_and_writes_the_report(user, parlour, tmp_path):
    parlour("simulate number --players 20 --study s --seed 1")
    parlour("analyze number --study s")
    async with user() as ada:
        await ada.press("g", "v")
        await ada.sees("PMF, over 100 left")
        await ada.press("m")
        await ada.sees("s-paper · paper")
        await ada.press("o")
        await ada.enters("r.html")
        await ada.sees("The report is in r.html", 60)
        await ada.press("enter", "m")
        await ada.sees("s · mixture")
    assert "by the paper method" in (tmp_path / "cwd/r.html").read_text(encoding="utf-8")


async def test_the_groups_screen_takes_a_choice_game(user, parlour, labels):
    parlour("simulate number --players 4 --study s")
    parlour("simulate regency --players 8 --styles 2 --study s --seed 1")
    async with user() as ada:
        await ada.press("g", "a")
        await ada.sees("Group the players of which game?")
        await ada.press("down", "enter", "down", "down", "enter")
        await ada.sees("Leanings: ", 60)
        await ada.press("v")
        await ada.sees("PMF, openness")
        await ada.press("w")
        await ada.sees("A Matter of Taste")


async def test_the_theme_is_remembered(user):
    for dark in True, False:
        async with user() as ada:
            assert ada.app.current_theme.dark == dark
            await ada.press("f6")


async def test_screens_are_drawn_without_colour(user, parlour, monkeypatch):
    parlour("simulate number --players 8 --study s")
    parlour("analyze number --study s")
    monkeypatch.setenv("NO_COLOR", "1")
    async with user() as ada:
        await ada.press("g")
        await ada.sees("Decision Map of 8")
        await ada.press("w")
        await ada.sees("left")
