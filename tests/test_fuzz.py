import subprocess
import sys
from pathlib import Path


def test_damaged_files_are_read_or_refused():
    done = subprocess.run([sys.executable, Path(__file__).with_name("fuzz.py"), "100"], capture_output=True, text=True)
    assert not done.returncode and done.stdout.count(" 0 faults") == 6, done.stdout + done.stderr
