"""The emulator's process. It answers one request at a time, can write no file, and ends when its parent does."""

import marshal
import mmap
import os
import resource
import threading
import time
import traceback
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from games.base import Aside
from games.zmachine.frotz import Frotz, Halted
from games.zmachine.jiminy import JiminyReferee
from games.zmachine.narrator import Narrator
from games.zmachine.referee import Referee
from games.zmachine.tables import Tables

MOVE_SECONDS, TRIAL_SECONDS = 2.0, 0.2
"""Of processor time, so that a busy or sleeping machine changes no game. A move takes well under a thousandth."""
_WATCH_EVERY = 0.1


def serve(pipe: int, slate_file: int, parent: int) -> None:
    """The trial under way is written on the slate, where the parent finds it if this process dies."""
    connection, slate = Connection(pipe), mmap.mmap(slate_file, 0)
    code, jiminy, fatal = marshal.loads(connection.recv_bytes())

    def permit(trial: str) -> bool:
        slate.seek(0)
        slate.write(f"{trial:.200}\n".encode())
        return trial not in fatal

    scratch = Path.cwd()
    story = Path("story.z")
    story.write_bytes(code)
    frotz = Frotz(story)
    story.unlink()
    scratch.rmdir()
    narrator = Narrator(frotz, Tables(code), partial(JiminyReferee, **jiminy) if jiminy else Referee, permit)
    threading.Thread(target=_watch, args=(frotz, parent), daemon=True).start()
    for limit in (resource.RLIMIT_FSIZE, resource.RLIMIT_CORE):
        resource.setrlimit(limit, (0, 0))
    while True:
        request, *arguments = marshal.loads(connection.recv_bytes())
        reply: tuple[str, Any]
        try:
            result = getattr(narrator, request)(*arguments)
            reply = "done", tuple(result) if isinstance(result, tuple) else result
        except Aside as aside:
            reply = "aside", (aside.kind, *aside.args)
        except Halted:
            reply = "halted", None
        except Exception as error:
            reply = "fault", "".join(traceback.format_exception(error))
        permit("")
        connection.send_bytes(marshal.dumps(reply))


def _watch(frotz: Frotz, parent: int) -> None:
    """Runs while the emulator does, since Python lets go of its lock for a call into C."""
    move, began = -1, 0.0
    while os.getppid() == parent:
        time.sleep(_WATCH_EVERY)
        if not frotz.running or frotz.moves_begun != move:
            move, began = frotz.moves_begun, time.process_time()
        elif (over := time.process_time() - began - (TRIAL_SECONDS if frotz.trying else MOVE_SECONDS)) > 0:
            if over > 3 * _WATCH_EVERY:
                break
            frotz.interrupt()
    os._exit(1)
