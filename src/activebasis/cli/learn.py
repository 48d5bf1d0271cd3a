from pathlib import Path
from typing import Annotated, Any

from typer import Option

from activebasis.cli import options as shared
from activebasis.cli.terminal import report

FEW_IMAGES = 3  # up to this many are taken for scenes or textures that each hold many motifs
SCENE_AREA = 400_000
# Twelve wavelets draw a part. A whole motif needs more, also to stand out from clutter.
MOTIFS = {"n_elements": 24, "centred": True, "clearance": 5.0}


def learn(
    images: shared.Images,
    output: Annotated[
        Path, Option("--output", "-o", help="The codebook file.", show_default=False)
    ],
    templates: Annotated[
        int | None, Option(help="How many to learn.", show_default="20; 3 from up to 3 images")
    ] = None,
    size: Annotated[
        int | None,
        Option(help="A template's side, in pixels of the resized image.", show_default="72"),
    ] = None,
    elements: Annotated[
        int | None,
        Option(help="Wavelets in a template.", show_default="24; 12 for parts, 40 if aligned"),
    ] = None,
    area: Annotated[
        int | None,
        Option(
            help="Resize images to about this many pixels; 0 keeps their size.",
            show_default="22500; up to 3 images keep their size, to at most 400000",
            min=0,
        ),
    ] = None,
    aligned: Annotated[
        bool, Option("--aligned", help="Learn one template from crops of the same size.")
    ] = False,
    parts: Annotated[
        bool,
        Option(
            "--parts", help="Learn overlapping parts as the paper does, not whole, centred motifs."
        ),
    ] = False,
    scales: shared.Scales = "0.9,1,1.1",
    rotations: shared.Rotations = "-22.5,0,22.5",
    mirror: shared.Mirror = None,
    iterations: Annotated[int, Option(help="Rounds of encoding and re-learning.")] = 10,
    starts: Annotated[
        int | None,
        Option(help="Random starts; the best is kept.", show_default="1; 8 from up to 3 images"),
    ] = None,
    linear: Annotated[
        bool, Option("--linear", help="Filter the intensity, not its logarithm.")
    ] = False,
    backgrounds: shared.Backgrounds = None,
    seed: Annotated[int, Option(help="The same seed gives the same codebook.", min=0)] = 0,
    jobs: shared.Jobs = -1,
    skip_bad: shared.SkipBad = False,
) -> None:
    """Learn the motifs that recur in unlabelled images.

    Examples:
    activebasis learn photos -o book.npz
    activebasis learn fabric.jpg -o book.npz --templates 2 --size 60 --rotations full
    activebasis learn crops --aligned -o face.npz
    """
    from activebasis import ActiveBasis, TemplateCodebook
    from activebasis.cli.inputs import checked_images
    from activebasis.images import load_grey

    settings: dict[str, Any] = shared.search_settings(scales, rotations, mirror, area) | {
        "log": not linear,
        "n_jobs": jobs,
    }
    given = {
        "n_templates": templates,
        "template_size": size,
        "n_elements": elements,
        "n_init": starts,
    }
    settings |= {name: value for name, value in given.items() if value is not None}
    paths = checked_images(images, skip_bad, jobs, output)
    empty = checked_images(backgrounds, skip_bad, jobs, output) if backgrounds else None

    model: ActiveBasis | TemplateCodebook
    if aligned:
        if templates not in (None, 1) or size or area or starts:
            raise ValueError("--aligned takes no --templates, --size, --area or --starts")
        model = ActiveBasis(
            **{name: settings[name] for name in settings.keys() & ActiveBasis().get_params()}
        )
    else:
        if len(paths) <= FEW_IMAGES:
            is_large = area is None and max(load_grey(path).size for path in paths) > SCENE_AREA
            settings = {
                "n_templates": 3,
                "n_init": 8,
                "image_area": SCENE_AREA if is_large else None,
            } | settings
        settings = ({} if parts else MOTIFS) | settings
        model = TemplateCodebook(n_iter=iterations, random_state=seed, **settings)
    model.fit(paths)
    if empty:
        model.calibrate(empty)
    model.save(output)
    n_alive = sum(map(bool, model.codebook_.templates))
    report(f"{output}: {n_alive} template(s) from {len(paths)} image(s)")
