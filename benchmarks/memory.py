"""Peak memory of large jobs on the command line, with every core"""

from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from benchmarks.common import CALTECH, DATA, paths, show
from benchmarks.processes import ACTIVEBASIS, measure


def main() -> None:
    files, streets = paths(CALTECH), paths("graz02/none")
    with TemporaryDirectory() as scratch:
        (many := Path(scratch, "many")).mkdir()
        for number in range(10_000):
            (many / f"{number}.jpg").symlink_to(files[number % len(files)].resolve())
        mosaic = Image.new("RGB", (6000, 4000))
        for number, path in enumerate(streets[:117]):
            mosaic.paste(Image.open(path), (number % 13 * 480, number // 13 * 480))
        mosaic.save(many.with_name("large.jpg"))
        measure(
            many.parent,
            *ACTIVEBASIS,
            "learn",
            (DATA / CALTECH / "ewer").resolve(),
            "-o",
            "book.npz",
        )
        jobs = {
            "Features of 10,000 images": "features book.npz many",
            "Detect in 24 megapixels": "detect book.npz large.jpg --area 0",
            "... the best 10, at 5 scales": "detect book.npz large.jpg --area 0 "
            "--max-detections 10 --scales 0.8:1.25",
        }
        rows = [
            [name, measure(many.parent, *ACTIVEBASIS, *job.split())[1]]
            for name, job in jobs.items()
        ]
    show(["Job", "Peak (MB)"], rows)
