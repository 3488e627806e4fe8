"""`analyze` as the cohort grows: from the log to the saved result, each in a fresh process whose imports are done."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SIZES = 54, 100, 1_000, 10_000


def analyze_once(method):
    import analysis.groups.paper.method  # noqa: F401
    from analysis.pipeline import analyze
    from analysis.saved import Settings
    from db.cohorts import Selection
    from db.log import Log

    log, began = Log(), time.perf_counter()
    analyze(log, Settings(Selection("simulated"), method))
    print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)


if __name__ == "__main__":
    if sys.argv[1:]:
        sys.exit(analyze_once(sys.argv[1]))
    for people in SIZES:
        with tempfile.TemporaryDirectory() as home:
            quietly = {"env": os.environ | {"PARLOUR_HOME": home}, "capture_output": True, "check": True}
            parlour = Path(sys.executable).with_name("parlour")
            subprocess.run([parlour, "simulate", "number", "--players", str(people), "--seed", "77"], **quietly)
            for method in "mixture", "paper":
                seconds, megabytes = map(
                    float, subprocess.run([sys.executable, __file__, method], **quietly).stdout.split()
                )
                print(f"{people:>7,} people, {method:<8}{seconds:>7.2f} s {megabytes:>6.0f} MB")
