"""What a workflow configuration asks for: every file that a rule needs, and its settings.

An intermediate file's name ends in a digest of the settings that decide it, so rows, tables and
targets with the same settings share it.
"""

import hashlib
import json
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from activebasis.experiments.fingerprints import fingerprint, is_as_made
from activebasis.experiments.methods import Method, method_named
from activebasis.templates.settings import completed, settings_from

SAMPLES = "samples"


class Location(NamedTuple):
    path: Path
    made: list[str]  # the folder that a rule must make first, if any


class Plan:
    """`config` has passed its schema. Whatever else is wrong with it is raised here, by name."""

    def __init__(self, config: dict[str, Any]) -> None:
        self.config, self.results = config, config["results"].rstrip("/")
        self.work = f"{self.results}/work"
        self.datasets, self.tables = dict(config["datasets"]), dict(config["tables"])
        self.collections = dict(config["collections"])
        self._add_own(config["own"])
        self.fingerprint = cache(self._fingerprint)
        self.settings: dict[str, Any] = {}  # by the digest that names them

        only = config["only"].split(",") if isinstance(config["only"], str) else config["only"]
        self.only = [name.strip() for name in only]
        for name in self.only:
            with _within("only"):
                _look_up(self.datasets, name, "dataset")
        for name in config["variants"]:
            with _within(f"variants.{name}"):
                self._variant(name).check()
        for name, dataset in self.datasets.items():
            with _within(name if name == "own" else f"datasets.{name}"):
                self._check_dataset(dataset)
                self.method(name, "templates").check()
        for name, table in self.tables.items():
            if not any(table["rows"].values()):
                raise ValueError(f"config.tables.{name}: the table has no rows")
            for dataset, variants in table["rows"].items():
                with _within(f"tables.{name}.rows.{dataset}"):
                    _look_up(self.datasets, dataset, "dataset")
                    for variant in variants or ():
                        self.inputs(dataset, self.features_key(dataset, variant), 0)
        for name in self.collections:
            with _within(name if name == "own" else f"collections.{name}"):
                self.collection_options(name)
                self._check_exists(self.collections[name]["images"])
        for name, figure in config["figures"].items():
            with _within(f"figures.{name}"):
                for collection in figure["collections"]:
                    _look_up(self.collections, collection, "collection")

    # Where images are.

    def locate(self, location: str) -> Location:
        """Where `source:folder`, or a plain path, is."""
        name, colon, inside = location.partition(":")
        if not colon or name not in (*self.config["sources"], SAMPLES):
            return Location(Path(location).expanduser(), [])
        root = self.config["sources"][name]["root"] if name != SAMPLES else ""
        if supplied := self.config["data"] or os.getenv("ACTIVEBASIS_DATA"):
            if not (data := Path(supplied).expanduser()).is_dir():
                raise ValueError(f"the data folder {supplied} (ACTIVEBASIS_DATA) does not exist")
            if name != SAMPLES and (data / name).is_dir():
                return Location(data / name / root / inside, [])
        made = f"{self.results}/data/{name}"
        return Location(Path(made, root, inside), [made])

    def _fingerprint(self, location: str, parts: tuple[str, ...] = ()) -> str:
        """Changes when an image does, but not when the workflow first makes its folder."""
        path, made = self.locate(location)
        if made and is_as_made(Path(made[0])):
            return "as made"
        return fingerprint([path / part for part in parts or [""]])

    def listing(self, dataset: str) -> dict[str, Any]:
        """The settings of the step `index`."""
        entry = self.datasets[dataset]
        return {
            "folder": str(self.locate(entry["folder"]).path),
            "max_images": entry.get("max_images"),
        } | {name: entry[name] for name in ("classes", "positive", "groups") if name in entry}

    def images_state(self, dataset: str) -> str:
        entry = self.datasets[dataset]
        return self.fingerprint(entry["folder"], tuple((entry.get("classes") or {}).values()))

    def split_sizes(self, dataset: str) -> dict[str, Any]:
        return {
            name: self.datasets[dataset].get(name) for name in ("train_per_class", "test_per_class")
        }

    def collection(self, name: str) -> dict[str, Any]:
        entry = self.collections[name]
        return {
            "folder": str(self.locate(entry["images"]).path),
            "max_images": entry.get("max_images"),
        }

    # Methods and their files.

    def classifier(self, dataset: str, variant: str) -> dict[str, Any]:
        method = self.method(dataset, variant)
        return {"classifier": method.classifier, "options": method.classifier_options}

    def method(self, dataset: str, variant: str) -> Method:
        """The paper's method takes the shared settings, the dataset's, then the variant's."""
        method = self._variant(variant)
        if method.kind != "templates":
            return method
        shared = self.config["templates"] | self.datasets[dataset].get("templates", {})
        own = self.config["variants"].get(variant, {}).get("options", {})
        return replace(method, options={}).with_options(**shared | method.options | own)

    def features_key(self, dataset: str, variant: str) -> str:
        method = self.method(dataset, variant)
        if method.kind == "templates":
            return self._key("templates", completed(method.recipe_options))
        name = method.recipe.rpartition(":")[2].lower() or method.kind
        settings = {
            field: getattr(method, field) for field in ("kind", "recipe", "area", "all_classes")
        }
        return self._key(name, settings | {"options": method.recipe_options})

    def images(self, dataset: str, area: int | None) -> str:
        return f"{self.work}/{dataset}/images-{area or 'full'}.store"

    def split(self, dataset: str, seed: int | str) -> str:
        return f"{self.work}/{dataset}/splits/{seed}.store"

    def seeds(self, repetitions: int | str) -> range:
        return range(self.config["seed"], self.config["seed"] + int(repetitions))

    def inputs(self, dataset: str, key: str, seed: int | str, *names: str) -> dict[str, str]:
        """The files that a repetition's features come from: all, or those with `names`."""
        folder, settings = f"{self.work}/{dataset}", self.settings[key]
        files = {"split": self.split(dataset, seed)}
        if key.startswith("templates-"):
            geometry, _ = settings_from(settings)
            front_end, area = asdict(geometry.front_end), geometry.image_area
            stem = self._key(
                "responses", {"front_end": front_end, "scales": geometry.scales, "area": area}
            )
            files |= {
                "images": self.images(dataset, area),
                "responses": f"{folder}/{stem}.store",
                "cost": f"{folder}/{stem}.cost",
                "background": f"{self.work}/{self._key('background', front_end | {'cost': 0})}.store",
                "codebook": f"{folder}/{key}/{seed}/codebook.npz",
                "progress": f"{folder}/{key}/{seed}/progress.store",
            }
        elif settings["kind"] == "keypoints":
            stem = self._key("descriptors", {name: settings[name] for name in ("recipe", "area")})
            files |= {"data": f"{folder}/{stem}.store", "cost": f"{folder}/{stem}.cost"}
        else:
            files["data"] = self.images(dataset, settings["area"])
        return {name: files[name] for name in names or files}

    def features(self, dataset: str, variant: str, repetitions: int | str) -> list[str]:
        kind, key = self.method(dataset, variant).kind, self.features_key(dataset, variant)
        n_shards = self.config["shards"]
        names = {"templates": [f"scores-{n}of{n_shards}" for n in range(n_shards)], "majority": []}
        return [
            f"{self.work}/{dataset}/{key}/{seed}/{name}.store"
            for seed in self.seeds(repetitions)
            for name in names.get(kind, ["features"])
        ]

    # Tables and collections.

    def rows(self, table: str, dataset: str | None = None) -> list[tuple[str, str]]:
        """Each (dataset, variant) of a table. `only` narrows the tables that have its datasets."""
        rows = {name: variants for name, variants in self.tables[table]["rows"].items() if variants}
        chosen = [dataset] if dataset else [name for name in rows if name in self.only] or rows
        return [(name, variant) for name in chosen for variant in rows[name]]

    def prediction(self, table: str, dataset: str, variant: str) -> str:
        count = min(
            self.tables[table]["repetitions"],
            self.datasets[dataset].get("max_repetitions", math.inf),
        )
        return f"{self.work}/{dataset}/predictions/{variant}/{count}.store"

    def predictions(self, table: str, dataset: str | None = None) -> list[str]:
        return [self.prediction(table, *row) for row in self.rows(table, dataset)]

    def captions(self, table: str, dataset: str | None = None) -> list[dict[str, Any]]:
        """What a table says about each row, besides its results."""
        return [
            {
                "dataset": name,
                "method": self.config["variants"].get(variant, {}).get("label", variant),
                "published": self.datasets[name].get("published", {}).get(variant),
                "timed": self.tables[table].get("timed", False),
            }
            for name, variant in self.rows(table, dataset)
        ]

    def table_files(self, table: str) -> list[str]:
        """The table, and each dataset's part of it: those survive another's failed download."""
        folder, _, name = table.rpartition("/")
        parts = [f"{folder}/{dataset}/{name}" for dataset in self.table_datasets(table)]
        return [f"{self.results}/{stem}.csv" for stem in [table, *parts]]

    def table_datasets(self, table: str) -> list[str]:
        return list(dict.fromkeys(dataset for dataset, _ in self.rows(table)))

    def learned(self, table: str, name: str) -> list[str]:
        """One of the `inputs` of the paper's method, for each dataset's first repetition."""
        return [
            self.inputs(dataset, self.features_key(dataset, "templates"), self.config["seed"])[name]
            for dataset in self.table_datasets(table)
        ]

    def sparsity_counts(self, table: str) -> list[str]:
        return [
            f"{self.work}/{dataset}/{self.features_key(dataset, 'templates')}/{seed}/sparsity.store"
            for dataset in self.table_datasets(table)
            for seed in self.seeds(self.tables[table]["repetitions"])
        ]

    def figure_settings(self, figure: str) -> dict[str, Any]:
        entry = self.config["figures"][figure]
        titled = [
            self.collection(name) | {"title": name.partition("/")[2]}
            for name in entry["collections"]
        ]
        return entry | {"collections": titled}

    def figure_codebooks(self, figure: str) -> list[str]:
        names = self.config["figures"][figure]["collections"]
        return [f"{self.results}/{name}/codebook.npz" for name in names]

    def figure_files(self, folder: str) -> list[str]:
        """The folder's `figures`, and the codebooks that they show."""
        figures = [name for name in self.config["figures"] if name.startswith(f"{folder}/")]
        return [
            path
            for name in figures
            for path in [f"{self.results}/{name}.png", *self.figure_codebooks(name)]
        ]

    def collection_files(self, collection: str) -> list[str]:
        names = ["codebook.png", "features.csv", "placements.csv", "detections.csv"]
        return [f"{self.results}/{collection}/{name}" for name in names]

    def own_files(self) -> list[str]:
        if "own" not in self.collections:
            raise ValueError("config.own.folder: set it to the folder of your images")
        tables = [f"{self.results}/own/table.csv"] if "own" in self.datasets else []
        return self.collection_files("own") + tables

    def collection_options(self, collection: str) -> dict[str, Any]:
        options = self.config["templates"] | self.collections[collection].get("templates", {})
        Method("templates").with_options(**options).check()
        return completed(options)

    def _check_dataset(self, dataset: dict[str, Any]) -> None:
        self._check_exists(dataset["folder"])
        for variant in dataset.get("published", {}):
            self._variant(variant)
        if dataset.get("classes") and dataset.get("positive"):
            _look_up(dataset["classes"], dataset["positive"], "class")

    def _check_exists(self, location: str) -> None:
        """A user's own path must be there; a source may lack folders that this run does not use."""
        path = self.locate(location).path
        if path == Path(location).expanduser() and not path.exists():
            raise ValueError(f"{location}: no such file or folder")

    def _variant(self, name: str) -> Method:
        variant = self.config["variants"].get(name, {"method": name})
        return method_named(variant["method"]).with_options(**variant.get("options", {}))

    def _key(self, prefix: str, settings: dict[str, Any]) -> str:
        digest = hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()
        self.settings[key := f"{prefix}-{digest[:8]}"] = settings
        return key

    def _add_own(self, own: dict[str, Any]) -> None:
        """A user's folder is a collection and, with `train_per_class`, also a dataset."""
        if own["folder"] is None:
            return
        self.collections["own"] = {"images": own["folder"]} | own
        if own["train_per_class"]:
            self.datasets["own"] = own
            self.tables["own/table"] = {
                "repetitions": own["repetitions"],
                "rows": {"own": own["methods"]},
            }


def _look_up(entries: dict[str, Any], name: str, kind: str) -> None:
    if name not in entries:
        raise ValueError(f"there is no {kind} {name!r}; choose from {', '.join(entries)}")


@contextmanager
def _within(setting: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"config.{setting}: {error}") from None
