"""Where the images of a configuration are: supplied, or in a folder that a rule makes."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from activebasis.experiments.fingerprints import fingerprint, is_as_made

SAMPLES = "samples"


class Location(NamedTuple):
    path: Path
    made: list[str]  # the folder that a rule must make first, if any


class Locations:
    def __init__(self, config: dict[str, Any]) -> None:
        self.config, self.results = config, config["results"].rstrip("/")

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

    def fingerprint(self, location: str, parts: tuple[str, ...] = ()) -> str:
        """Changes when an image does, but not when the workflow first makes its folder."""
        path, made = self.locate(location)
        if made and is_as_made(Path(made[0])):
            return "as made"
        return fingerprint([path / part for part in parts or [""]])

    def check_exists(self, location: str) -> None:
        """A user's own path must be there; a source may lack folders that this run does not use."""
        path = self.locate(location).path
        if path == Path(location).expanduser() and not path.exists():
            raise ValueError(f"{location}: no such file or folder")
