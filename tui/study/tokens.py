"""The token in a participant's address. It holds their ticket and their link's parameters, sealed, so that the server
need store nothing before they consent and a restart loses nothing."""

from base64 import urlsafe_b64decode, urlsafe_b64encode

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV
from orjson import dumps, loads

from db.studies.enrolments import Arrival


class Tokens:
    def __init__(self, secret: bytes) -> None:
        self._seal = AESSIV(secret)

    def issue(self, arrival: Arrival) -> str:
        sealed = self._seal.encrypt(dumps([arrival.ticket, arrival.parameters]), None)
        return urlsafe_b64encode(sealed).decode().rstrip("=")

    def read(self, token: str) -> Arrival | None:
        try:
            ticket, parameters = loads(self._seal.decrypt(urlsafe_b64decode(token + "=="), None))
        except InvalidTag, ValueError:
            return None
        arrival = Arrival(ticket, "web", parameters)
        return arrival if self.issue(arrival) == token else None
