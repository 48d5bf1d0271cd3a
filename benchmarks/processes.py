"""Running a command as users do, and measuring it."""

import subprocess
import sys
from pathlib import Path
from typing import Any

ACTIVEBASIS = [sys.executable, "-m", "activebasis"]
# A child's peak memory starts at its parent's, so a small process stands between.
_METER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def measure(folder: Path, *command: Any) -> tuple[float, float]:
    """Wall seconds, and peak megabytes on Linux."""
    done = subprocess.run(
        [sys.executable, "-c", _METER, *map(str, command)],
        cwd=folder,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise RuntimeError(done.stderr)
    wall, megabytes = map(float, done.stdout.split())
    return wall, megabytes
