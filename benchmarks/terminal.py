"""A program in a pseudo-terminal of 80×24."""

import os
import pty
import random
import select
import subprocess
import termios
import time

import psutil


class Terminal:
    def __init__(self, command, home):
        self.end, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (24, 80))
        environment = os.environ | {"PARLOUR_HOME": home, "TERM": "xterm-256color"}
        self.began = time.perf_counter()
        self.process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment)
        os.close(theirs)

    def wait_for(self, text):
        seen = b""
        while text.encode() not in seen:
            if not select.select([self.end], [], [], 20)[0]:
                raise TimeoutError(f"{text!r} never appeared")
            seen += os.read(self.end, 65536)
        return time.perf_counter()

    def drain(self, seconds):
        until = time.perf_counter() + seconds
        while (left := until - time.perf_counter()) > 0:
            if select.select([self.end], [], [], left)[0]:
                os.read(self.end, 65536)

    def ask(self, question, answer):
        """Seconds from Enter to the answer on the screen."""
        os.write(self.end, question.encode())
        self.drain(random.uniform(0.08, 0.12))
        pressed = time.perf_counter()
        os.write(self.end, b"\r")
        return self.wait_for(answer) - pressed

    def megabytes(self):
        return psutil.Process(self.process.pid).memory_info().rss / 1e6

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()
        os.close(self.end)
