"""Two workers against one, and ten times the work against once (wall time)"""

import time
from functools import partial

import numpy as np

from activebasis import TemplateCodebook
from benchmarks.common import images, seconds, show

wall = partial(seconds, repeats=2, clock=time.perf_counter)


def main() -> None:
    greys = images("graz02/bike", 200, 40_000)
    one, two = (TemplateCodebook(50, 72, 15, None, n_jobs=n_jobs) for n_jobs in (1, 2))
    learning = [wall(partial(book.fit, greys[:100])) for book in (one, two)]
    scoring = [wall(partial(book.transform, greys)) for book in (one, two)]
    is_same = np.array_equal(one.transform(greys[:20]), two.transform(greys[:20]))
    rows = [
        [name, *times, times[0] / times[1], is_same]
        for name, times in [("Learn", learning), ("Features", scoring)]
    ]
    show(["Job", "One worker (s)", "Two (s)", "Ratio", "Identical"], rows)

    photographs = [grey for grey in images("graz02/none", 40) if grey.shape == (480, 640)]
    mosaic = np.block([photographs[:5], photographs[5:10]])
    one.detect(greys[0])
    pairs = {
        "Learn, 20 and 200 images": (TemplateCodebook(50, 72, 15, None).fit, greys[:20], greys),
        "Features, 20 and 200 images": (one.transform, greys[:20], greys),
        "Features, 0.3 and 3 megapixels": (one.transform, photographs[0], mosaic),
        "Detect, 0.3 and 3 megapixels": (one.detect, photographs[0], mosaic),
        "Encode, 0.3 and 3 megapixels": (one.encode, photographs[0], mosaic),
    }
    rows = []
    for name, (job, small, large) in pairs.items():
        once, tenfold = wall(partial(job, small)), wall(partial(job, large), repeats=1)
        rows.append([name, once, tenfold, tenfold / once])
    show(["Job", "Once (s)", "Tenfold (s)", "Ratio"], rows)
