"""Reading the package's own source without importing it: what a step depends on, and takes."""

import ast
import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path
from platform import python_version

_ROOT = Path(__file__).parents[2]


def source_digest(module: str) -> str:
    """Changes with the code of `module` or of any module of ours that it imports, however deep."""
    seen, pending = set(), [module]
    while pending:
        if (name := pending.pop()) not in seen and _path(name).is_file():
            seen.add(name)
            pending += _imports(name)
    return hashlib.sha256("".join(_code(name) for name in sorted(seen)).encode()).hexdigest()[:16]


def versions() -> str:
    names = [
        "activebasis",
        "numba",
        "numpy",
        "scipy",
        "scikit-learn",
        "scikit-image",
        "pillow",
        "snakemake",
    ]
    return ", ".join([f"Python {python_version()}", *(f"{name} {version(name)}" for name in names)])


def parameter_names(target: str) -> set[str]:
    """The parameters of the function or class `module:name`."""
    module, name = target.split(":")
    node = next(node for node in _tree(module).body if getattr(node, "name", "") == name)
    if isinstance(node, ast.ClassDef):
        node = next(part for part in node.body if getattr(part, "name", "") == "__init__")
    assert isinstance(node, ast.FunctionDef)
    return {argument.arg for argument in node.args.args + node.args.kwonlyargs} - {"self"}


def _path(module: str) -> Path:
    return _ROOT.joinpath(*module.split(".")).with_suffix(".py")


@cache
def _tree(module: str) -> ast.Module:
    return ast.parse(_path(module).read_bytes())


@cache
def _imports(module: str) -> list[str]:
    return [
        name
        for node in ast.walk(_tree(module))
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("activebasis")
        for name in [str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)]
    ]


@cache
def _code(module: str) -> str:
    """Without comments, layout or docstrings, which change no result."""
    for node in ast.walk(_tree(module)):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(
            node
        ):
            node.body = node.body[1:]
    return ast.dump(_tree(module))
