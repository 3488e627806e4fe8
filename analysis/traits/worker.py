"""The one process that holds the classifier. It serves every Parlour that shares a home, and ends with the last."""

import os
import shutil
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING, Any

import orjson

from common.errors import ParlourError

if TYPE_CHECKING:
    from analysis.traits.network import Network

_FIRST_CLIENT_WITHIN = 10
_LARGEST_REQUEST = 2**26
_MANY_ROWS = 200
"""From this many, a request gets every core. A game's requests leave the others to the screen and the emulators."""


class _Server:
    def __init__(self, weights: Path, folder: str) -> None:
        self._weights, self._folder = weights, folder
        self._network: Network | None = None
        self._clients = 0
        self._counting, self._loading = threading.Lock(), threading.Lock()
        self._cores = threading.Semaphore(os.process_cpu_count() or 1)

    def serve(self, listener: socket.socket) -> None:
        listener.settimeout(_FIRST_CLIENT_WITHIN)
        while True:
            try:
                client, _ = listener.accept()
            except TimeoutError:
                self._count(0)
                continue
            self._count(1)
            threading.Thread(target=self._attend, args=(client,)).start()

    def _count(self, change: int) -> None:
        with self._counting:
            self._clients += change
            if not self._clients:
                shutil.rmtree(self._folder, ignore_errors=True)
                os._exit(0)

    def _attend(self, client: socket.socket) -> None:
        """Answering is done aside, so that a client's leaving is noticed at once."""
        client.setblocking(True)
        with Connection(client.detach()) as connection, suppress(EOFError, OSError):
            while True:
                rows = orjson.loads(connection.recv_bytes(_LARGEST_REQUEST))
                threading.Thread(target=self._answer, args=(rows, connection)).start()
        self._count(-1)

    def _answer(self, rows: list[Any], connection: Connection) -> None:
        def send(*message: object) -> None:
            with suppress(OSError):
                connection.send_bytes(orjson.dumps(message))

        try:
            with self._cores:
                labels = self._label(rows, lambda task, share: send("progress", task, share))
        except ParlourError as error:
            send("error", *error.args)
        except Exception as error:
            send("error", f"The trait classifier has a fault: {error!r}")
        else:
            send("labels", *labels)

    def _label(self, rows: list[Any], progress: Callable[[str, float], None]) -> list[Any]:
        with self._loading:
            if not self._network:
                progress("Loading the trait classifier", 0)
                from analysis.traits.loading import load

                self._network = load(self._weights, progress)
        import torch

        torch.set_num_threads(_THREADS if len(rows) >= _MANY_ROWS else 1)
        confidences, valences = self._network.probabilities(rows).max(-1)
        return list(zip((valences - 1).tolist(), (confidences * 100).round().int().tolist(), strict=True))


_THREADS = int(os.environ.get("OMP_NUM_THREADS") or 0) or min(os.cpu_count() or 1, 8)

if __name__ == "__main__":
    descriptor, weights_file, socket_folder = sys.argv[1:]
    os.nice(5)
    _Server(Path(weights_file), socket_folder).serve(socket.socket(fileno=int(descriptor)))
