"""Synthetic images with shapes at known poses."""

import numpy as np
from PIL import Image, ImageDraw

# (row, col) strokes. Neither shape has any symmetry, so its pose is unambiguous.
FLAG = [[(22, -12), (-22, -12), (-22, 16), (-4, 16), (-4, -12)], [(8, -12), (22, 10)]]
HOOK = [[(-20, -20), (20, -4), (4, 20), (-12, 12)], [(-20, -20), (-20, 6)]]


def scene(shape, placed, seed=0, noise=0.01):
    """`placed` lists (strokes, row, col, degrees counter-clockwise, scale[, mirrored])."""
    zoom = 4
    canvas = Image.new("L", (zoom * shape[1], zoom * shape[0]), 90)
    for strokes, row, col, degrees, scale, *mirrored in placed:
        for stroke in strokes:
            points = np.array(
                [(-c if any(mirrored) else c) - 1j * r for r, c in stroke]
            )  # y points up
            points = points * scale * np.exp(1j * np.radians(degrees))
            pixels = [(zoom * (col + p.real + 0.5), zoom * (row - p.imag + 0.5)) for p in points]
            ImageDraw.Draw(canvas).line(pixels, 230, round(2 * zoom * scale))
    image = np.asarray(canvas.reduce(zoom)) / 255
    return image + np.random.default_rng(seed).normal(0, noise, shape)


def crop(strokes=FLAG, seed=0):
    return scene((65, 65), [(strokes, 32, 32, 0, 1)], seed)


def save(image, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.rint(255 * image.clip(0, 1)).astype(np.uint8)).save(path)
    return path


def write_class(folder, strokes, count, name="{:02}.png", seed=0):
    """Images of one shape each, at random places and small angles."""
    rng = np.random.default_rng([seed, len(strokes[0])])
    for number in range(1, count + 1):
        placed = (strokes, *rng.uniform(42, 58, 2), rng.uniform(-10, 10), 1)
        save(scene((100, 100), [placed], rng), folder / name.format(number))
    return folder
