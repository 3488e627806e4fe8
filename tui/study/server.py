"""A study on the web: who is let in, to which seat, and what the others are told."""

import asyncio
import logging
import socket
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from time import monotonic
from urllib.parse import urlsplit

from aiohttp import web
from jinja2 import Environment, FileSystemLoader
from orjson import loads
from textual_serve.server import Server, to_int

from common.errors import ParlourError
from db.log import Log
from db.studies import enrolments, withdrawal
from db.studies.enrolments import Arrival, Enrolment, NoPlace, Withdrawn
from db.studies.versions import Version, secret_of
from tui.study.faults import report
from tui.study.seated import fitted
from tui.study.seats import Seat, Why, prepare_forks
from tui.study.tokens import Tokens

_PAGE = Path(__file__).with_name("page")
_LONGEST_PARAMETER = 100
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}
_FULL = "Every seat is taken just now. Please keep this page open: it tries again by itself."


class Refusal(Exception):
    def __init__(self, status: int, words: str) -> None:
        self.status, self.words = status, words


class StudyServer(Server):
    """Every address that it gives out is relative, so it works behind a proxy and under any path."""

    def __init__(self, log: Log, version: Version, seats: int, idle_minutes: float) -> None:
        self.plan = version.design.plan
        super().__init__("", title=self.plan.title, templates_path=_PAGE)
        self._log, self._version, self._most, self._idle = log, version, seats, 60 * idle_minutes
        self._tokens = Tokens(secret_of(log, version.study))
        self._cookie = "parlour-" + blake2b(version.study.encode(), digest_size=4).hexdigest()
        self._template = Environment(loader=FileSystemLoader(_PAGE), autoescape=True).get_template("page.html")
        self._seats: dict[str, Seat] = {}
        self._starting = asyncio.Lock()
        """Seats start one at a time, so that a crowd at the door leaves a core to those who are playing."""

    def run(self, listener: socket.socket, announce: Callable[[], None]) -> None:
        # Each of these would write addresses, ids or tokens.
        for name in "aiohttp", "asyncio", "textual-serve":
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)
        prepare_forks()
        web.run_app(self._make_app(), sock=listener, access_log=None, shutdown_timeout=3, print=lambda _: announce())

    async def _make_app(self) -> web.Application:
        app = web.Application(middlewares=[self._in_plain_words])
        app.add_routes(
            [
                web.get("/", self._welcome),
                web.get("/p/{token}", self._seat_page),
                web.get("/p/{token}/socket", self.handle_websocket),
                web.static("/static", self.statics_path),
                web.static("/page", _PAGE / "static"),
            ]
        )
        app.cleanup_ctx.append(self._housekeeping)
        app.on_shutdown.append(self.on_shutdown)
        return app

    async def on_shutdown(self, app: web.Application) -> None:
        await asyncio.gather(*(seat.dismiss(Why.RESTART) for seat in self._seats.values()))

    @web.middleware
    async def _in_plain_words(
        self, request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
    ) -> web.StreamResponse:
        try:
            response = await handler(request)
        except Refusal as refusal:
            response = self._page(request, refusal.status, words=refusal.words, again=refusal.status == 503)
        except (Withdrawn, NoPlace) as error:
            response = self._page(request, 410, words=str(error))
        except web.HTTPException as error:
            response = self._page(request, error.status, words="There is no such page. Please use the study's link.")
        except Exception as error:
            await asyncio.to_thread(report, self._log, self._version.study, "", error)
            response = self._page(request, 503, words="The study is busy. This page tries again by itself.", again=True)
        response.headers.update(_HEADERS)
        return response

    def _page(self, request: web.Request, status: int = 200, **context: object) -> web.Response:
        root = "../" * (request.rel_url.raw_path.count("/") - 1)
        html = self._template.render(title=self.title, root=root, **context)
        return web.Response(text=html, status=status, content_type="text/html", headers={"Cache-Control": "no-store"})

    async def _welcome(self, request: web.Request) -> web.Response:
        """Sends them on to an address of their own, with no parameters left in it for the page's script to obey."""
        link, given = self.plan.link, {name.casefold(): value.strip() for name, value in request.query.items()}
        kept = {name: value for name in (link.id, *link.keep) if (value := given.get(name.casefold()))}
        if any(len(value) > _LONGEST_PARAMETER or not value.isprintable() for value in kept.values()):
            raise Refusal(400, "This link is damaged. Please open the one that you were given again.")
        if "{{" in kept.get(link.id, ""):
            raise Refusal(
                400, "This link has a blank where your id belongs. Please open it from the site that sent you."
            )
        arrival = self._tokens.read(request.cookies.get(self._cookie, ""))
        if not arrival or kept.get(link.id) not in (None, arrival.parameters.get(link.id)):
            arrival = None
        if link.id in kept:
            known = await asyncio.to_thread(enrolments.by_outside_id, self._log, self._version.study, kept[link.id])
            if known and loads(known.parameters) == kept:
                arrival = Arrival(known.ticket, "web", kept)
            elif known and not (arrival and arrival.ticket == known.ticket):
                raise Refusal(409, "This id has taken part already. To carry on, open the link that you first used.")
        elif link.required and not arrival:
            raise Refusal(400, "This link lacks your id. Please open the study from the site that sent you.")
        token = self._tokens.issue(arrival or Arrival.new("web", kept))
        response = web.Response(status=303, headers={"Location": f"p/{token}", "Cache-Control": "no-store"})
        secure = request.headers.get("X-Forwarded-Proto") == "https"
        response.set_cookie(self._cookie, token, max_age=90 * 86400, httponly=True, samesite="Lax", secure=secure)
        return response

    async def _seat_page(self, request: web.Request) -> web.Response:
        arrival, enrolment = await self._admitted(request)
        if request.query:
            return web.Response(status=303, headers={"Location": request.match_info["token"]})
        if self._is_full(arrival):
            if enrolment and enrolment.code:
                return self._page(request, words=f"You have finished. Your completion code is {enrolment.code}")
            raise Refusal(503, _FULL)
        return self._page(request, socket=f"{request.match_info['token']}/socket")

    async def _admitted(self, request: web.Request) -> tuple[Arrival, Enrolment | None]:
        if not (arrival := self._tokens.read(request.match_info["token"])):
            raise Refusal(403, "This address is not one that the study gave out. Please use the study's link.")
        return arrival, await asyncio.to_thread(enrolments.at_the_door, self._log, self._version, arrival.ticket)

    def _is_full(self, arrival: Arrival) -> bool:
        return arrival.ticket not in self._seats and len(self._seats) >= self._most

    async def handle_websocket(self, request: web.Request) -> web.WebSocketResponse:
        origin = request.headers.get("Origin")
        if origin and urlsplit(origin).netloc not in (request.host, request.headers.get("X-Forwarded-Host")):
            raise Refusal(403, "This study can be opened only from its own page.")
        arrival, _ = await self._admitted(request)
        size = fitted(to_int(request.query.get("width", ""), 80), to_int(request.query.get("height", ""), 24))
        websocket = web.WebSocketResponse(heartbeat=15, timeout=1, max_msg_size=2**14, compress=False)
        await websocket.prepare(request)
        if self._is_full(arrival):
            await websocket.close(code=Why.FULL)
            return websocket
        earlier = self._seats.get(arrival.ticket)
        self._seats[arrival.ticket] = seat = Seat(websocket, self._log.address, self._version, arrival)
        listening = asyncio.create_task(self._listen(websocket, seat))
        try:
            if earlier:
                await earlier.dismiss(Why.ELSEWHERE)
                await earlier.vacated.wait()
            async with self._starting:
                if not listening.done():
                    await seat.start(*size)
                    with suppress(TimeoutError):
                        await asyncio.wait_for(seat.ready.wait(), 2)
            await listening
        finally:
            listening.cancel()
            await seat.stop()
            seat.vacated.set()
            if self._seats.get(arrival.ticket) is seat:
                del self._seats[arrival.ticket]
        if seat.died:
            await asyncio.to_thread(report, self._log, self._version.study, arrival.ticket, "A seat's process died.")
        return websocket

    async def _listen(self, websocket: web.WebSocketResponse, seat: Seat) -> None:
        try:
            await self._process_messages(websocket, seat)
        except Exception:  # Too much input, or a message that no page of ours would send.
            await seat.dismiss(Why.FLOOD)

    async def _housekeeping(self, app: web.Application) -> AsyncIterator[None]:
        task = asyncio.create_task(self._keep_house())
        yield
        task.cancel()

    async def _keep_house(self) -> None:
        """Free the seats of the idle and the withdrawn, and finish an erasure whose own process did not."""
        pending: set[str] = set()
        while True:
            await asyncio.sleep(min(2, self._idle / 2))
            seats = dict(self._seats)
            leaving = [seat.dismiss(Why.IDLE) for seat in seats.values() if monotonic() - seat.active > self._idle]
            await asyncio.gather(*leaving, return_exceptions=True)
            with suppress(ParlourError):
                if pending & (pending := await asyncio.to_thread(withdrawal.unswept, self._log)):
                    await asyncio.to_thread(withdrawal.finish_erasing, self._log)
                for ticket in await asyncio.to_thread(withdrawal.erased_among, self._log, list(seats)):
                    await seats[ticket].dismiss(Why.WITHDRAWN)
