import json
import re
import subprocess
import time
from contextlib import asynccontextmanager, suppress

import aiohttp
import psutil
import pyte
import pytest
from yarl import URL

from tui.study.pages import SLIP_SECONDS


class Server:
    def __init__(self, command, output):
        self.command, self.output, self.port = command, output, 0

    def start(self):
        before = self.said.count("Serving")
        with self.output.open("a") as output:
            self.process = psutil.Popen([*self.command, "--port", str(self.port)], stdout=output, stderr=output)
        while self.said.count("Serving") == before:
            assert self.process.poll() is None, self.said
            time.sleep(0.05)
        self.port = int(re.findall(r":([0-9]+)/", self.said)[-1])
        self.url = f"http://127.0.0.1:{self.port}/"
        return self

    @property
    def said(self):
        return self.output.read_text() if self.output.exists() else ""

    @property
    def seats(self):
        return [seat for child in self.process.children() for seat in child.children() if seat.status() != "zombie"]


@pytest.fixture
def serve(executable, tmp_path, database, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1,localhost")
    servers = []

    def start(file, *options):
        command = [executable, *["--db", database] * bool(database), "study", "serve", str(file), *options]
        servers.append(Server(command, tmp_path / f"server-{len(servers)}.txt"))
        return servers[-1].start()

    yield start
    for server in servers:
        with suppress(psutil.NoSuchProcess):
            server.process.kill()
        with suppress(subprocess.TimeoutExpired):
            server.process.wait(10)


class Glass:
    """What a terminal shows after these bytes."""

    def __init__(self, columns, rows):
        self._screen = pyte.Screen(columns, rows)
        self.feed = pyte.ByteStream(self._screen).feed

    def __str__(self):
        return "\n".join(self._screen.display)


class Tab:
    """A scripted browser's socket."""

    def __init__(self, websocket):
        self.websocket, self.glass = websocket, Glass(80, 24)

    async def sees(self, text):
        while text not in str(self.glass):
            try:
                message = await self.websocket.receive(30)
            except TimeoutError:
                pytest.fail(f"{text!r} is not on the screen:\n{self.glass}")
            assert message.type in (aiohttp.WSMsgType.BINARY, aiohttp.WSMsgType.TEXT), f"{message}\n{self.glass}"
            if message.type == aiohttp.WSMsgType.BINARY:
                self.glass.feed(message.data)
        return str(self.glass)

    async def types(self, keys, then=None):
        await self.websocket.send_str(json.dumps(["stdin", keys]))
        return then and await self.sees(then)

    async def closing_code(self):
        while (message := await self.websocket.receive(30)).type == aiohttp.WSMsgType.BINARY:
            pass
        return message.data


class Browser:
    def __init__(self, session):
        self.session = session

    async def get(self, url):
        async with self.session.get(url) as response:
            return response.status, await response.text(), response.url

    async def open(self, url, then=None):
        status, text, self.address = await self.get(url)
        assert status == 200, text
        socket = self.address.join(URL(re.search('websocket-url="(.*?)"', text)[1]))
        tab = Tab(await self.session.ws_connect(socket))
        if then:
            await tab.sees(then)
        return tab


@pytest.fixture
def browser():
    @asynccontextmanager
    async def new():
        async with aiohttp.ClientSession(cookie_jar=aiohttp.CookieJar(unsafe=True)) as session:
            yield Browser(session)

    return new


class Chromium:
    """The page draws on a canvas, so its text is read from the bytes that it receives."""

    def __init__(self, page):
        self.page, self.glass, self.requests, self.errors = page, "", [], []
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("pageerror", lambda error: self.errors.append(error))
        page.on("websocket", self._follow)

    def _follow(self, websocket):
        self.requests.append(websocket.url)
        self.glass = glass = Glass(*map(int, re.search(r"width=(\d+)&height=(\d+)", websocket.url).groups()))
        websocket.on("framereceived", lambda data: isinstance(data, bytes) and glass.feed(data))

    def sees(self, text):
        until = time.monotonic() + 30
        while text not in str(self.glass):
            assert time.monotonic() < until, f"{text!r} is not on the screen:\n{self.glass}\n{self.errors}"
            self.page.wait_for_timeout(30)
        return str(self.glass)

    def types(self, keys, then):
        if len(keys) == 1:
            self.page.wait_for_timeout(1000 * SLIP_SECONDS)
        self.page.keyboard.type(keys)
        return self.sees(then)

    def reloads(self, then):
        self.glass = ""
        self.page.reload()
        return self.sees(then)


@pytest.fixture
def chromium(page):
    return Chromium(page)
