"""Two workers against one, and ten times the work against once (wall time)"""

import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
from numpy.typing import NDArray

from activebasis import TemplateCodebook
from benchmarks.common import images, seconds, show

wall = partial(seconds, repeats=2, clock=time.perf_counter)


def first_run(n_jobs: int) -> tuple[float, float, NDArray]:
    """The times to learn and to score, and the features."""
    greys = images("graz02/bike", 200, 40_000)
    TemplateCodebook(2, n_iter=1, n_jobs=n_jobs).fit_transform(greys[:2])
    book = TemplateCodebook(50, 72, 15, None, n_jobs=n_jobs)
    learning = wall(partial(book.fit, greys[:100]), repeats=1)
    return learning, wall(partial(book.transform, greys)), book.transform(greys[:20])


def workers() -> None:
    # A second run in one process would give the main thread, but not the others, used memory.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
        runs = list(fresh.map(first_run, [1, 2] * 3))
    is_same = all(np.array_equal(run[2], runs[0][2]) for run in runs)
    rows = []
    for job, name in enumerate(["Learn", "Features"]):
        one, two = (min(run[job] for run in runs[first::2]) for first in (0, 1))
        rows.append([name, one, two, one / two, is_same])
    show(["Job", "One worker (s)", "Two (s)", "Ratio", "Identical"], rows)


def main() -> None:
    workers()
    greys = images("graz02/bike", 200, 40_000)
    book = TemplateCodebook(50, 72, 15, None).fit(greys[:100])
    book.detect(greys[0])
    learn = TemplateCodebook(50, 72, 15, None).fit
    times = {
        name: [wall(partial(job, greys[:count])) for count in (20, 200)]
        for name, job in [
            ("Learn, 20 and 200 images", learn),
            ("Features, 20 and 200 images", book.transform),
        ]
    }
    photographs = [grey for grey in images("graz02/none", 80) if grey.shape == (480, 640)]
    blocks = [
        np.block([photographs[n : n + 2], photographs[n + 2 : n + 4]]) for n in range(0, 40, 4)
    ]
    for parts in (photographs[:10], blocks):
        mosaic = np.block([parts[:5], parts[5:]])
        sizes = f"{parts[0].size / 1e6:.1f} and {mosaic.size / 1e6:.0f} megapixels"
        for name, job in [
            ("Features", book.transform),
            ("Detect", book.detect),
            ("Encode", book.encode),
        ]:
            times[f"{name}, {sizes}"] = [wall(partial(job, parts)) / 10, wall(partial(job, mosaic))]
    rows = [[name, once, tenfold, tenfold / once] for name, (once, tenfold) in times.items()]
    show(["Job", "Once (s)", "Tenfold (s)", "Ratio"], rows)
