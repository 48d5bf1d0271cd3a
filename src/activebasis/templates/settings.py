"""One flat set of names for the settings of learning, shared by the estimator and the workflow."""

from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import Any

from activebasis.templates.codebook import Geometry
from activebasis.templates.learning import Learning
from activebasis.wavelets.deformation import Deformation
from activebasis.wavelets.responses import FrontEnd

_NAMES = {
    field.name for kind in (Geometry, Deformation, FrontEnd, Learning) for field in fields(kind)
}
OPTIONS = _NAMES - {"shape", "deformation", "front_end"} | {"template_size"}


def settings_from(options: Mapping[str, Any]) -> tuple[Geometry, Learning]:
    """Sort `options` among the classes whose fields they name; `template_size` gives the shape."""

    def build(kind: Any, **parts: Any) -> Any:
        return kind(**{f.name: options[f.name] for f in fields(kind) if f.name in options} | parts)

    size = options.get("template_size", Geometry.shape[0])
    parts = {"deformation": build(Deformation), "front_end": build(FrontEnd)}
    return build(Geometry, shape=(size, size), **parts), build(Learning)


def completed(options: Mapping[str, Any]) -> dict[str, Any]:
    """`options` with every default filled in, so that equal settings are written alike."""
    geometry, learning = settings_from(options)
    parts = (geometry, geometry.deformation, geometry.front_end, learning)
    values = {name: value for part in parts for name, value in asdict(part).items()}
    values["template_size"] = geometry.shape[0]
    return {name: values[name] for name in sorted(OPTIONS)}
