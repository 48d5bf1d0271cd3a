"""Whole jobs on one core, against an estimate of the authors' C kernels"""

import json
import subprocess
import sys
from functools import partial

from activebasis import TemplateCodebook
from benchmarks.common import CALTECH, SHARED, images, seconds, show

# name: (images, count, area, templates, size, elements, images that the authors scored)
WORKLOADS = {
    "clocks": ("clocks", 25, 22_500, 20, 72, 12, None),
    "bikes": ("graz02/bike", 100, 40_000, 50, 72, 15, 714),
    "faces": (CALTECH + "Faces", 225, 40_000, 20, 120, 40, 902),
}
OTHER_IMAGES = {"clocks": "cats", "bikes": "graz02/none", "faces": CALTECH + "BACKGROUND_Google"}


def authors_seconds() -> dict[str, float]:
    """Their recorded times, scaled to this machine as it runs now; nothing without the record."""
    yardstick = SHARED / "tools" / "yardstick.py"
    return (
        json.loads(subprocess.check_output([sys.executable, yardstick]))
        if yardstick.exists()
        else {}
    )


def main() -> None:
    theirs, rows = authors_seconds(), []
    for name, (folder, count, area, n_templates, size, n_elements, n_scored) in WORKLOADS.items():
        for source in (folder, OTHER_IMAGES[name]):
            greys, book = (
                images(source, count, area),
                TemplateCodebook(n_templates, size, n_elements, area),
            )
            jobs = {"learn": seconds(partial(book.fit, greys), 4 if count < 50 else 1)}
            if n_scored:
                jobs["features"] = seconds(partial(book.transform, greys[:60]), 2) * n_scored / 60
            for job, ours in jobs.items():
                estimate = theirs.get(f"{name}_{job}")
                ratio = estimate / ours if estimate else ""
                rows.append([f"{name}: {job}", source.split("/")[-1], ours, estimate or "", ratio])
    show(["Workload", "Images", "Ours (s)", "Authors, estimated (s)", "Ratio"], rows)
