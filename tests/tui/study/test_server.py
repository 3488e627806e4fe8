import asyncio
import signal

import aiohttp
import pytest

STORY = '[[blocks]]\ngame = "lamplighter"\n[[conditions]]\nname = "a"\nadvice = "openness:high"'


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.05)


async def refused(visitor, url, **options):
    with pytest.raises(aiohttp.WSServerHandshakeError) as error:
        await visitor.session.ws_connect(url, **options)
    return error.value.status


@pytest.mark.parametrize("database", ["sqlite", "postgres"], indirect=True)
async def test_a_second_tab_and_a_killed_seat_resume_at_the_same_move(serve, study_file, browser, sql, parlour):
    server = serve(study_file())
    async with browser() as ada:
        first = await ada.open(server.url, "I agree")
        await first.types("1", "Round 1 of 2")
        await first.types("=0\r", "Is it 0?")
        second = await ada.open(server.url, "Is it 0?")
        assert await first.closing_code() == 4001
        await second.types("=-1\r", "Is it -1?")
        [seat] = server.seats
        seat.kill()
        assert await second.closing_code() == 4000
        await (await ada.open(server.url, "Is it -1?")).types("=-2\r", "Is it -2?")
    assert sql("SELECT episode_id, action FROM steps ORDER BY step") == [(1, "=0"), (1, "=-1"), (1, "=-2")]
    assert [fault["what"] for fault in parlour("study status --json").json["faults"]] == ["A seat's process died."]


async def test_no_process_starts_without_a_good_token(serve, study_file, browser, parlour):
    server, other = serve(study_file()), serve(study_file(name="other"))
    async with browser() as ada:
        await (await ada.open(server.url + "?prolific_pid=abc", "I agree")).types("1", "Round 1")
        token, elsewhere = ada.address.name, (await ada.get(other.url))[2].name
        assert await refused(ada, f"{server.url}p/{token}/socket", origin="http://127.0.0.1:1") == 403
        parlour("study withdraw s abc")
        await until(lambda: not server.seats)
        for path, status in (
            *((path, 404) for path in ("ws", "p//socket", "download/x")),
            *((f"p/{wrong}/socket", 403) for wrong in ("x", token[:-1], token + "A", token.swapcase(), elsewhere, "é")),
            (f"p/{token}/socket", 410),
        ):
            assert await refused(ada, server.url + path) == status and not server.seats
        assert "You have withdrawn" in (await ada.get(server.url))[1]
        assert (await ada.get(server.url + "static/"))[0] == 403
    assert token not in server.said and len(server.said.splitlines()) == 1


async def test_a_participant_withdraws_and_no_byte_of_theirs_is_left(serve, study_file, browser, traces, sql, encoder):
    server = serve(study_file(STORY))
    async with browser() as ada, browser() as bob:
        stays = await bob.open(server.url + "?PROLIFIC_PID=bob-stays", "I agree")
        await stays.types("1", "The adviser would")
        await stays.types("look\r", "> look")
        tab = await ada.open(server.url + "?PROLIFIC_PID=ada-leaves", "I agree")
        await tab.types("1", "The adviser would")
        await tab.types("say zanzibarquux\r", "> say zanzibarquux")
        await tab.sees("The adviser would")
        [(name,)] = sql("SELECT name FROM players JOIN enrolments ON id = player_id WHERE outside_id = 'ada-leaves'")
        assert traces("zanzibarquux") and traces("ada-leaves")
        await tab.types("\x11", f"Participant {name}")
        await tab.types("\x1b[B\x1b[B\r", "Yes, erase my data")
        await tab.types("\x1b[B\r", "You have withdrawn")
        assert traces("zanzibarquux", "ada-leaves", name) == []
        await stays.types("inventory\r", "> inventory")
    assert sql("SELECT action FROM steps") == [("look",), ("inventory",)]


async def test_seats_are_limited_and_freed_even_when_hung(serve, study_file, browser, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "secret")
    server = serve(study_file(), "--seats", "1", "--idle", "0.04")
    async with browser() as ada, browser() as bob:
        tab = await ada.open(server.url, "I agree")
        [seat] = server.seats
        assert "SOME_API_KEY" not in seat.environ()
        assert not any(each.path.count("/torch/") or each.path.count("/sklearn/") for each in seat.memory_maps())
        status, text, address = await bob.get(server.url)
        assert status == 503 and "Every seat is taken" in text
        async with bob.session.ws_connect(address / "socket") as websocket:
            assert (await websocket.receive()).data == 4004 and server.seats == [seat]
        seat.send_signal(signal.SIGSTOP)
        assert await tab.closing_code() == 4002
        await until(lambda: not server.seats)
        await bob.open(server.url, "I agree")


async def test_a_link_finds_its_own_participant_and_no_other(serve, study_file, browser):
    server = serve(study_file('[link]\nrequired = true\n[[blocks]]\ngame = "number"'))
    link = server.url + "?PROLIFIC_PID=ada&SESSION_ID=1"
    async with browser() as first, browser() as second, browser() as stranger:
        tab = await first.open(link, "I agree")
        await tab.types("1", "Round 1")
        await tab.types("=0\r", "Is it 0?")
        await second.open(link, "Is it 0?")
        await first.open(server.url + "?PROLIFIC_PID=bob", "I agree")
        for query, status in ("?PROLIFIC_PID=ada", 409), ("", 400), ("?PROLIFIC_PID={{%25PROLIFIC_PID%25}}", 400):
            assert (await stranger.get(server.url + query))[0] == status


async def test_a_flood_or_nonsense_closes_the_socket_quietly(serve, study_file, browser):
    server = serve(study_file())
    async with browser() as ada:
        tab = await ada.open(server.url, "I agree")
        await tab.types("x" * 12_000)
        assert await tab.closing_code() == 4005
        tab = await ada.open(server.url, "I agree")
        await tab.websocket.send_str('["resize", null]')
        assert await tab.closing_code() == 4005
    await until(lambda: not server.seats)
    assert len(server.said.splitlines()) == 1


async def test_no_size_of_screen_is_taken_past_the_limit(serve, study_file, browser, sql):
    server = serve(study_file('[[blocks]]\ngame = "number"\nmax_moves = 1'))
    async with browser() as ada:
        tab = await ada.open(server.url, "I agree")
        await tab.types("1", "Round 1")
        await tab.types("\x1b[48;400;400;0;0t=0\r", "reached its limit")
        await tab.types("\r", "completion code")
    assert sql("SELECT columns, rows FROM visits") == [(80, 24)]
