"""Scripted participants take a study at once, over real sockets on loopback. Afterwards the export is compared with
what each one sent. With --kill, seats and the server are killed with SIGKILL as they play."""

import argparse
import asyncio
import csv
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import suppress
from itertools import count
from pathlib import Path
from statistics import mean, quantiles
from time import monotonic

import aiohttp
import psutil
from yarl import URL

PARLOUR = str(Path(sys.executable).with_name("parlour"))
ESCAPES = re.compile(rb"\x1b\[[0-9;?]*[ -/]*[@-~]")
STUDY = 'name = "load"\nconsent = "Scripted."\n[[blocks]]\ngame = "{}"\nrounds = 200\n[[conditions]]\nname = "all"\n{}'
OVER = "This round is over"


class Dropped(Exception):
    pass


class Participant:
    """It knows the study only by what is painted."""

    def __init__(self, name, options):
        self.name, self.options, self.random = name, options, random.Random(name)
        self.sent, self.waits, self.advice_waits, self.openings = [], [], [], []
        self.ranges, self.painted, self.seated = defaultdict(lambda: [1, 1000]), "", False

    async def take_part(self, session, url):
        while True:
            with suppress(aiohttp.ClientError, Dropped):
                began = monotonic()
                async with session.get(url, params={"PROLIFIC_PID": self.name}, raise_for_status=True) as page:
                    socket = page.url.join(URL(re.search('websocket-url="(.*?)"', await page.text())[1]))
                async with session.ws_connect(socket, params={"width": 106, "height": 27}) as self.socket:
                    self.painted, self.fresh = "", asyncio.Event()
                    reader = asyncio.create_task(self.read())
                    try:
                        await self.play(began)
                    finally:
                        reader.cancel()
            await asyncio.sleep(0.5 + self.random.random())

    async def read(self):
        async for message in self.socket:
            self.painted += ESCAPES.sub(b"", message.data).decode()
            self.fresh.set()
        self.fresh.set()

    async def sees(self, pattern):
        while not (found := re.search(pattern, self.painted, re.S)):
            if self.socket.closed:
                raise Dropped
            self.fresh.clear()
            await asyncio.wait_for(self.fresh.wait(), 120)
        return found

    async def types(self, keys):
        self.painted = ""
        await self.socket.send_str(json.dumps(["stdin", keys]))

    async def play(self, began):
        opened = await self.sees(r"I agree|Round \d+ of")
        self.openings.append(monotonic() - began)
        if opened[0] == "I agree":
            await self.types("1")
        while True:
            self.round = (await self.sees(r"Round (\d+) of"))[1]
            await self.sees(f"{OVER}|Resumed|Type >500|Press a number|Type your answer")
            self.seated = True
            await asyncio.sleep(self.random.uniform(0.2, self.options.pace))
            while OVER not in self.painted:
                due = monotonic() + self.options.pace * self.random.uniform(0.9, 1.1)
                await (self.choose() if self.options.advice else self.ask())
                await asyncio.sleep(due - monotonic())
            await self.types("\r")
            await self.sees(f"Round {int(self.round) + 1} of")

    async def move(self, action, keys, answer):
        self.sent.append(sent := [self.round, action, None])
        began = monotonic()
        await self.types(keys)
        found = await self.sees(answer)
        self.waits.append((began, monotonic() - began))
        sent[2] = found[found.lastindex or 0]
        return sent[2]

    async def ask(self):
        low, high = bounds = self.ranges[self.round]
        number = low + int((high - low) * self.random.uniform(0.3, 0.7))
        action, words = (f">{number}", "Bigger than") if low < high else (f"={number}", "Is it")
        keys = f"{action}\r"
        if self.options.typing:
            for key in action:
                await self.types(key)
                await asyncio.sleep(0.15)
            keys = "\r"
        yes = await self.move(action, keys, rf"{words} {number}\? +(Yes|No)") == "Yes"
        if low < high:
            bounds[:] = (number + 1, high) if yes else (low, number)
        else:
            await self.sees(OVER)

    async def choose(self):
        action = "Ada" if "Type your answer" in self.painted else self.random.choice("12")
        began = monotonic()
        await self.move(action, action + "\r" * (action == "Ada"), rf"Choice \d+|{OVER}")
        await self.sees(f"adviser would|{OVER}|Type your answer")
        self.advice_waits.append((began, monotonic() - began))


class Server:
    def __init__(self, command):
        self.command, self.port, self.family = command, 0, set()

    async def start(self):
        self.process = psutil.Popen([*self.command, "--port", str(self.port)], stdout=subprocess.PIPE, text=True)
        self.url = re.search(r"http\S+", await asyncio.to_thread(self.process.stdout.readline))[0]
        self.port = URL(self.url).port

    def seats(self):
        self.family.update(self.process.children(recursive=True))
        return [seat for child in self.process.children() for seat in child.children()]

    def kill(self):
        self.seats()
        self.process.kill()
        self.process.wait()

    def orphans(self):
        alive = []
        for each in self.family:
            with suppress(psutil.NoSuchProcess):
                alive += [each] * (each.is_running() and each.status() != psutil.STATUS_ZOMBIE)
        return alive


async def run(server, options):
    await server.start()
    people = [Participant(f"load-{n}", options) for n in range(options.people)]
    connector, began = aiohttp.TCPConnector(limit=0), monotonic()
    session = aiohttp.ClientSession(connector=connector, cookie_jar=aiohttp.DummyCookieJar())
    async with session, asyncio.TaskGroup() as group:
        tasks = [group.create_task(each.take_part(session, server.url)) for each in people]
        while not all(each.seated for each in people):
            await asyncio.sleep(0.2)
        print(f"{len(people)} arrived together, and all were playing after {monotonic() - began:.1f} s")
        seated, kills = monotonic(), [0, 0]
        psutil.cpu_percent()
        for second in count(1):
            await asyncio.sleep(1)
            if monotonic() - seated > options.seconds:
                break
            if options.kill and second % 30 == 15:
                server.kill()
                await server.start()
                kills[1] += 1
            elif options.kill and (seats := server.seats()):
                with suppress(psutil.NoSuchProcess):
                    random.choice(seats).kill()
                    kills[0] += 1
        busy, ended = psutil.cpu_percent(), monotonic()
        memory = [seat.memory_full_info() for seat in server.seats()]
        server.kill()
        for task in tasks:
            task.cancel()
    for name, waits in ("moves", "waits"), ("advice", "advice_waits"):
        for when, since, until in ("while others arrive", 0, seated), ("with all seated", seated, ended):
            taken = [1000 * wait for each in people for at, wait in getattr(each, waits) if since <= at < until]
            if len(taken) > 1:
                cuts = quantiles(taken, n=100, method="inclusive")
                print(
                    f"{len(taken)} {name} {when}: median {cuts[49]:.0f} ms, p95 {cuts[94]:.0f}, most {max(taken):.0f}"
                )
    resident, shared = (max(getattr(each, kind) for each in memory) / 1e6 for kind in ("rss", "pss"))
    print(
        f"Largest seat: {resident:.0f} MB resident, {shared:.0f} MB with shared pages divided. Cores {busy:.0f}% busy"
    )
    print(f"A page opened in {mean(each.openings[-1] for each in people):.1f} s on average")
    await asyncio.sleep(5)
    print(f"Killed {kills[0]} seats and the server {kills[1] + 1} times. Orphans: {len(server.orphans())}")
    return people


def missing(moves, among):
    """How many of the moves are not among the others, in order."""
    place = absent = 0
    for move in moves:
        if move in among[place:]:
            place = among.index(move, place) + 1
        else:
            absent += 1
    return absent


def compare(people, folder):
    """Every answered move must be in the export with its answer, and every exported move must have been sent."""
    with (folder / "key.csv").open() as file:
        names = {row["participant"]: row["outside_id"] for row in csv.DictReader(file)}
    logged = defaultdict(list)
    for row in map(json.loads, (folder / "steps.jsonl").read_text().splitlines()):
        logged[names[row["participant"]]].append([row["round"], row["action"], row["answer"].title()])
    total = lost = extra = 0
    for person in people:
        rows, known = logged[person.name], 2 if person.options.advice else 3
        answered = [move[:known] for move in person.sent if move[2]]
        total += len(answered)
        lost += missing(answered, [row[:known] for row in rows])
        extra += missing([row[:2] for row in rows], [move[:2] for move in person.sent])
    print(f"{total} answered moves: {lost} lost or changed, {extra} doubled or never sent")
    return not (lost or extra)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=60, help="of play, once all are seated")
    parser.add_argument("--pace", type=float, default=2, help="seconds between one person's moves")
    parser.add_argument("--typing", action="store_true", help="send each key on its own")
    parser.add_argument("--advice", metavar="AGENT", help="play the bundled choice game with this adviser")
    parser.add_argument("--kill", action="store_true")
    parser.add_argument("--db", help="an empty database")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PARLOUR_HOME"] = folder
        kind = ("regency", f'advice = "{options.advice}"') if options.advice else ("number", "")
        (file := Path(folder, "load.toml")).write_text(STUDY.format(*kind))
        parlour = [PARLOUR, *["--db", options.db] * bool(options.db)]
        server = Server([*parlour, "study", "serve", file, "--seats", str(options.people)])
        try:
            people = asyncio.run(run(server, options))
        except* TimeoutError:
            sys.exit("Somebody waited for two minutes, which is past what this machine can seat.")
        finally:
            with suppress(psutil.NoSuchProcess):
                server.kill()
        subprocess.run([*parlour, "export", f"{folder}/export"], check=True, stdout=subprocess.DEVNULL)
        sys.exit(not compare(people, Path(folder, "export")))


if __name__ == "__main__":
    main()
