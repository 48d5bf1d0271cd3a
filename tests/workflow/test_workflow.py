"""The workflow as users run it: from elsewhere, in a folder with an awkward name."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml

import activebasis
from activebasis.experiments.config import load_config
from activebasis.experiments.evaluation import evaluate
from activebasis.experiments.methods import METHODS
from activebasis.experiments.planning import make_plan
from activebasis.experiments.targets import Targets
from tests import archives, scenes

ROOT = Path(__file__).parents[2]
TEMPLATES = {
    "n_templates": 2,
    "template_size": 64,
    "n_elements": 10,
    "image_area": None,
    "n_iter": 2,
    "n_init": 1,
}
OWN = {
    "folder": "mes données",
    "templates": TEMPLATES,
    "train_per_class": 4,
    "methods": ["templates"],
    "repetitions": 1,
}
QUIET = {name: value for name, value in os.environ.items() if name != "ACTIVEBASIS_DATA"}


def snakemake(folder, config, *arguments, snakefile=ROOT / "Snakefile", **environment):
    """The config is saved as Windows editors do."""
    file = folder / "my config.yaml"
    file.write_text(
        yaml.safe_dump(config, allow_unicode=True), encoding="utf-8-sig", newline="\r\n"
    )
    command = [
        sys.executable,
        "-m",
        "snakemake",
        *arguments,
        "-c2",
        "-s",
        snakefile,
        "-d",
        folder,
        "--configfile",
        file,
    ]
    return subprocess.run(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env=QUIET | environment,
    )


def pending(folder, config, **environment):
    done = snakemake(folder, config, "own", "--dry-run", **environment)
    assert done.returncode == 0, done.stdout
    return set(re.findall(r"^rule (\w+):", done.stdout, re.MULTILINE)) - {"own"}


@pytest.fixture(scope="module")
def finished(shapes, tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / 'it\'s a "run"'
    shutil.copytree(shapes, folder / OWN["folder"])
    config = {"own": OWN, "shards": 2, "max_sketches": 2}
    done = snakemake(folder, config, "own")
    assert done.returncode == 0, done.stdout
    return folder, config


def test_shards_and_the_command_line_give_the_same_results(finished, shapes):
    results = finished[0] / "results" / "own"
    features = pd.read_csv(results / "features.csv", index_col="image").to_numpy()
    assert features == pytest.approx(
        activebasis.load(results / "codebook.npz").transform(shapes), abs=1e-3
    )
    method = METHODS["templates"].with_options(**TEMPLATES, centred=True, clearance=5)
    [expected] = evaluate(shapes, {"templates": method}, 4, repetitions=1)
    row = pd.read_csv(results / "table.csv").iloc[0]
    for name in ("accuracy", "equal_error_accuracy", "codebook_size", "n_test"):
        assert row[name] == expected[name]


def test_a_setting_reruns_what_depends_on_it_and_nothing_else(finished):
    folder, config = finished
    assert pending(folder, config) == set()
    assert pending(folder, config | {"max_sketches": 3}) == {"search"}
    changed = pending(folder, config | {"own": OWN | {"train_per_class": 5}})
    assert changed == {"split", "learn", "features", "classify", "table"}


@pytest.mark.parametrize(
    ("file", "edit", "rules"),
    [
        ("drawing/templates.py", "CHANGED = 1", {"show", "search"}),
        ("experiments/linear.py", "CHANGED = 1", {"classify", "table"}),
        ("kernels/search.py", "# only a comment", set()),
    ],
)
def test_a_change_of_source_reruns_its_stage(finished, tmp_path, file, edit, rules):
    shutil.copytree(Path(activebasis.__file__).parent, tmp_path / "activebasis")
    with (tmp_path / "activebasis" / file).open("a") as source:
        print(edit, file=source)
    assert pending(*finished, PYTHONPATH=str(tmp_path)) == rules


def test_a_changed_or_removed_image_reruns_everything_that_saw_it(finished, tmp_path):
    image = finished[0] / OWN["folder"] / "flag" / "01.png"
    image.rename(tmp_path / "original.png")
    try:
        assert pending(*finished) >= {"index", "table", "learn_collection", "gather_shards"}
        os.utime(scenes.save(scenes.crop(), image), (0, 0))  # older than every result
        assert pending(*finished) >= {"index", "table", "learn_collection", "gather_shards"}
    finally:
        (tmp_path / "original.png").replace(image)


def test_deleted_data_is_made_again_for_every_rule_that_reads_it(tmp_path):
    for kept in ("demo/coins/codebook.npz", "work/lfw/index.store"):
        (tmp_path / "results" / kept).parent.mkdir(parents=True)
        (tmp_path / "results" / kept).touch()
    planned = snakemake(tmp_path, {}, "demo", "--dry-run").stdout
    readers = re.findall(r"^rule (\w+):\n +input: .*results/data/samples", planned, re.MULTILINE)
    assert set(readers) >= {"resize", "figure", "search", "score_shard", "gather_shards"}


def test_it_is_a_module_of_another_workflow(shapes, tmp_path):
    (tmp_path / "Snakefile").write_text(
        f"module basis:\n    snakefile: {json.dumps(str(ROOT / 'workflow' / 'Snakefile'))}\n"
        "    config: config['basis']\n\nuse rule * from basis as basis_*\n"
    )
    config = {"basis": {"own": OWN | {"folder": str(shapes)}, "results": "out"}}
    done = snakemake(tmp_path, config, "out/own/table.csv", snakefile=tmp_path / "Snakefile")
    assert done.returncode == 0, done.stdout
    assert pd.read_csv(tmp_path / "out/own/table.csv")["method"].tolist() == ["templates"]


def test_a_failed_download_does_not_cost_the_other_rows(tmp_path):
    files = archives.archives()
    rows = {"faces": ["majority"], "bikes": ["majority"]}
    config = {
        "tables": {"paper/table": {"repetitions": 1, "rows": rows}},
        "datasets": {"faces": {"train_per_class": 2}},
    }
    with archives.serving(archives.whole({"caltech-101.zip": files["caltech-101.zip"]})) as address:
        config["sources"] = archives.sources(address, files)
        targets = [f"results/paper/{name}/table.csv" for name in ("bikes", "faces")]
        failed = snakemake(tmp_path, config, *targets, "--prioritize", "results/data/graz02")
        assert failed.returncode != 0
        assert "DIR/graz02/bike" in failed.stdout
        assert pd.read_csv(tmp_path / targets[1])["n_test"].tolist() == [12]
        assert "Nothing to be done" in snakemake(tmp_path, config, targets[1]).stdout


def test_a_misspelt_key_stops_the_run(tmp_path):
    done = snakemake(tmp_path, {"templates": {"n_itre": 3}})
    assert done.returncode != 0
    assert "n_itre" in done.stdout
    assert not (tmp_path / "results").exists()


def planned(config):
    return make_plan(
        load_config(
            config, ROOT / "config/config.yaml", ROOT / "workflow/schemas/config.schema.yaml"
        )
    )


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"sead": 1}, "sead"),
        ({"seed": "one"}, "config.seed"),
        ({"only": "cars"}, "no dataset 'cars'"),
        ({"data": "no such folder"}, "no such folder"),
        ({"templates": {"scales": [1, 0]}}, "scales must be"),
        (
            {"datasets": {"bikes": {"templates": {"window": 40}}}},
            "datasets.bikes: window must be odd",
        ),
        ({"datasets": {"bikes": {"published": {"sift50": 1}}}}, "datasets.bikes: .*sift50"),
        ({"datasets": {"bikes": {"positive": "bicycle"}}}, "datasets.bikes: .*bicycle"),
        ({"variants": {"sift-50": {"options": {"words": 5}}}}, "sift-50: .*no option words"),
        ({"tables": {"paper/table": {"rows": {"faces": ["shift"]}}}}, "no method 'shift'"),
        ({"tables": {"paper/table": {"repetitions": 0}}}, "paper/table.repetitions"),
        (
            {"tables": {"paper/table": {"rows": {"faces": [], "bikes": None}}}},
            "paper/table: .*no rows",
        ),
        ({"own": {"folder": "no such folder"}}, "own: .*no such folder"),
    ],
)
def test_a_bad_config_is_refused_by_name(config, message):
    with pytest.raises(ValueError, match=message):
        planned(config)


def test_numbers_typed_as_text_and_one_dataset_alone():
    plan = planned(
        {"only": "bikes", "templates": {"image_area": "4e4", "log": "False", "scales": ["1"]}}
    )
    assert Targets(plan).table_datasets("paper/table") == ["bikes"]
    options = plan.collection_options("paper/ewer")
    assert (options["image_area"], options["log"], options["scales"]) == (40_000, False, (1.0,))
