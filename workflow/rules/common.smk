import re

from activebasis.experiments.config import load_config
from activebasis.experiments.planning import make_plan
from activebasis.experiments.sources import source_digest, versions
from activebasis.experiments.targets import Targets

# Defaults come from beside the workflow, so it also runs with --directory and as a module.
try:
    config.update(
        load_config(
            config,
            defaults=workflow.source_path("../../config/config.yaml"),
            schema=workflow.source_path("../schemas/config.schema.yaml"),
        )
    )
    plan = make_plan(config)
except ValueError as error:
    raise SystemExit(f"Error in {error}") from None

config["versions"] = versions()  # for the report

targets = Targets(plan)
RESULTS, WORK = plan.results, plan.work
LOGS, BENCHMARKS = f"{RESULTS}/logs", f"{RESULTS}/benchmarks"
ENVIRONMENT, SCRIPT = "../../environment.yml", "../scripts/step.py"
TEXTURE_PICTURES = (
    "filter_banks approximations eigenfaces textons texton_maps dictionaries julesz".split()
)
ANALYSES = ["objective", "roc", "sizes", "sparsity", "sparse_coding"]


def results(*names):
    return [f"{RESULTS}/{name}" for name in names]


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


def dataset_folder(wildcards):
    """The download or samples that hold a dataset, if a rule makes them."""
    return plan.locations.locate(plan.datasets[wildcards.dataset]["folder"]).made


def collection_folders(*names):
    locations = [plan.collections[name]["images"] for name in names]
    return sorted({made for name in locations for made in plan.locations.locate(name).made})


def step(function, *recipes):
    """A library function, with a digest of its source and its recipes', so that edits rerun it."""
    target = f"activebasis.{function}"
    modules = [name.partition(":")[0] for name in (target, *recipes) if name]
    return [target, *map(source_digest, modules)]


wildcard_constraints:
    dataset=one_of(plan.datasets),
    collection=one_of(plan.collections),
    source=one_of(config["sources"]),
    folder=r"[\w-]+",
    variant=r"[\w-]+",
    key=r"\w+-[0-9a-f]{8}",
    area=r"\d+|full",
    seed=r"\d+",
    repetitions=r"\d+",
    shard=r"\d+",
    n_shards=r"\d+",


onstart:
    # One dataset's failed download must not stop the others, and a root Snakefile hides profiles.
    workflow.scheduler.keepgoing = True
    # Rate limiting leaves a timer running for every job, and hundreds of them take half a core.
    if workflow.local_exec:
        workflow.scheduler.job_rate_limiter = None
