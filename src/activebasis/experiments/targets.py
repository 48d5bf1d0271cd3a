"""The tables and figures of a plan: their files, and what each is made from."""

import math
from dataclasses import dataclass
from typing import Any

from activebasis.experiments.plan import Plan


@dataclass(frozen=True)
class Targets:
    plan: Plan

    def rows(self, table: str, dataset: str | None = None) -> list[tuple[str, str]]:
        """Each (dataset, variant) of a table. `only` narrows the tables that have its datasets."""
        rows = {
            name: variants for name, variants in self.plan.tables[table]["rows"].items() if variants
        }
        chosen = [dataset] if dataset else [name for name in rows if name in self.plan.only] or rows
        return [(name, variant) for name in chosen for variant in rows[name]]

    def prediction(self, table: str, dataset: str, variant: str) -> str:
        count = min(
            self.plan.tables[table]["repetitions"],
            self.plan.datasets[dataset].get("max_repetitions", math.inf),
        )
        return f"{self.plan.work}/{dataset}/predictions/{variant}/{count}.store"

    def predictions(self, table: str, dataset: str | None = None) -> list[str]:
        return [self.prediction(table, *row) for row in self.rows(table, dataset)]

    def captions(self, table: str, dataset: str | None = None) -> list[dict[str, Any]]:
        """What a table says about each row, besides its results."""
        return [
            {
                "dataset": name,
                "method": self.plan.config["variants"].get(variant, {}).get("label", variant),
                "published": self.plan.datasets[name].get("published", {}).get(variant),
                "timed": self.plan.tables[table].get("timed", False),
            }
            for name, variant in self.rows(table, dataset)
        ]

    def table_files(self, table: str) -> list[str]:
        """The table, and each dataset's part of it: those survive another's failed download."""
        folder, _, name = table.rpartition("/")
        parts = [f"{folder}/{dataset}/{name}" for dataset in self.table_datasets(table)]
        files = [f"{table}.html", *(f"{stem}.csv" for stem in [table, *parts])]
        return [f"{self.plan.results}/{file}" for file in files]

    def table_datasets(self, table: str) -> list[str]:
        return list(dict.fromkeys(dataset for dataset, _ in self.rows(table)))

    def learned(self, table: str, name: str) -> list[str]:
        """One of the `inputs` of the paper's method, for each dataset's first repetition."""
        return [
            self.plan.inputs(
                dataset, self.plan.features_key(dataset, "templates"), self.plan.config["seed"]
            )[name]
            for dataset in self.table_datasets(table)
        ]

    def sparsity_counts(self, table: str) -> list[str]:
        keys = {
            name: self.plan.features_key(name, "templates") for name in self.table_datasets(table)
        }
        return [
            f"{self.plan.work}/{dataset}/{key}/{seed}/sparsity.store"
            for dataset, key in keys.items()
            for seed in self.plan.seeds(self.plan.tables[table]["repetitions"])
        ]

    def figure_settings(self, figure: str) -> dict[str, Any]:
        entry = self.plan.config["figures"][figure]
        titled = [
            self.plan.collection(name) | {"title": name.partition("/")[2]}
            for name in entry["collections"]
        ]
        return entry | {"collections": titled}

    def figure_codebooks(self, figure: str) -> list[str]:
        names = self.plan.config["figures"][figure]["collections"]
        return [f"{self.plan.results}/{name}/codebook.npz" for name in names]

    def figure_files(self, folder: str) -> list[str]:
        """The folder's `figures`, and the codebooks that they show."""
        figures = [name for name in self.plan.config["figures"] if name.startswith(f"{folder}/")]
        return [
            path
            for name in figures
            for path in [f"{self.plan.results}/{name}.png", *self.figure_codebooks(name)]
        ]

    def collection_files(self, collection: str) -> list[str]:
        names = ["codebook.png", "features.csv", "placements.csv", "detections.csv"]
        return [f"{self.plan.results}/{collection}/{name}" for name in names]

    def own_files(self) -> list[str]:
        if "own" not in self.plan.collections:
            raise ValueError("config.own.folder: set it to the folder of your images")
        tables = [f"{self.plan.results}/own/table.csv"] if "own" in self.plan.datasets else []
        return self.collection_files("own") + tables
