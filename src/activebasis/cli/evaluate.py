import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from activebasis.cli import options as shared
from activebasis.experiments.methods import METHODS, method_named


def evaluate(
    folder: Annotated[
        Path, Argument(metavar="FOLDER", help="One subfolder for each class.", show_default=False)
    ],
    train_per_class: Annotated[
        int, Option(help="Training images of each class.", show_default=False)
    ],
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            help="A .csv, .md or .tex file.",
            show_default="CSV on standard output",
        ),
    ] = None,
    method: Annotated[
        list[str] | None,
        Option(
            help=f"Repeat it to compare. One of: {', '.join(METHODS)}.", show_default="templates"
        ),
    ] = None,
    test_per_class: Annotated[
        int | None, Option(help="Test images of each class.", show_default="all others")
    ] = None,
    repetitions: Annotated[int, Option(help="Random splits.")] = 10,
    positive: Annotated[
        str | None, Option(help="Learn the codebook from this class alone, as in the paper.")
    ] = None,
    templates: Annotated[
        int | None, Option(help="Templates in a codebook.", show_default="50")
    ] = None,
    size: Annotated[int | None, Option(help="A template's side.", show_default="72")] = None,
    elements: Annotated[
        int | None, Option(help="Wavelets in a template.", show_default="15")
    ] = None,
    words: Annotated[
        int | None, Option(help="Words in a dictionary.", show_default="the method's")
    ] = None,
    area: shared.Area = None,
    option: Annotated[
        list[str] | None, Option(help="Any other option of the method, as NAME=VALUE in JSON.")
    ] = None,
    timed: Annotated[
        bool, Option("--timed", help="Add the processor time for each image.")
    ] = False,
    seed: Annotated[int, Option(help="Repetition n uses this seed plus n.")] = 0,
    jobs: shared.Jobs = -1,
    skip_bad: shared.SkipBad = False,
) -> None:
    """Measure how well methods classify a folder of labelled images.

    Examples:
    activebasis evaluate animals --method templates-plus --train-per-class 20 -o table.csv
    activebasis evaluate shots --method sift --positive bike --train-per-class 100
    """
    from activebasis.cli.inputs import checked_images
    from activebasis.experiments import evaluation
    from activebasis.experiments.datasets import class_folders
    from activebasis.experiments.summary import write_table
    from activebasis.images import find_images

    sizes = {"n_templates": templates, "template_size": size, "n_elements": elements, "size": words}
    sizes = {name: value for name, value in sizes.items() if value is not None}
    common = shared.search_settings(None, None, None, area) | dict(
        map(_name_and_value, option or [])
    )
    methods = {name: method_named(name) for name in method or ["templates"]}
    # A size goes to the methods that have it; one that none has goes to all, to be refused.
    unknown = sizes.keys() - set().union(*(chosen.known_options for chosen in methods.values()))
    for name, chosen in methods.items():
        own = {key: sizes[key] for key in sizes.keys() & (chosen.known_options | unknown)}
        methods[name] = chosen.with_options(**own | common)
        methods[name].check()

    classes = list(class_folders(folder).values())
    readable = checked_images(classes, skip_bad, jobs, output) if len(classes) > 1 else []
    skipped = set(find_images(classes)) - set(readable)
    rows = evaluation.evaluate(
        folder,
        methods,
        train_per_class,
        test_per_class,
        repetitions,
        positive,
        seed,
        timed,
        skipped,
        jobs,
    )
    write_table(output, rows)


def _name_and_value(text: str) -> tuple[str, Any]:
    name, _, value = text.partition("=")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value
