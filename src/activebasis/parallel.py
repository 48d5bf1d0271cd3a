"""The one parallel loop: ordered, on threads, and watchable by a progress bar."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextvars import ContextVar
from numbers import Integral
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Called as (steps, total, label); the command line sets it to draw progress bars.
watcher: ContextVar[Callable[[Iterable[Any], int, str], Iterable[Any]] | None] = ContextVar(
    "watcher", default=None
)


def watched(steps: Iterable[Item], total: int, label: str | None) -> Iterable[Item]:
    """Pass `steps` through, showing them to the current watcher if they have a label."""
    watch = watcher.get()
    return watch(steps, total, label) if watch and label else steps


def parallel_map(
    function: Callable[[Item], Result],
    items: Sequence[Item],
    n_jobs: int | None = 1,
    label: str | None = None,
) -> Iterator[Result]:
    """Yield `function(item)` in order. The kernels release the GIL, so threads share the maps."""
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise ValueError(f"n_jobs must be a whole number other than 0, not {n_jobs!r}")
    results: Iterable[Result]
    if n_jobs in (1, None) or len(items) < 2:
        results = map(function, items)
    else:
        from joblib import Parallel, delayed

        run = Parallel(n_jobs, backend="threading", return_as="generator")
        results = run(delayed(function)(item) for item in items)
    yield from watched(results, len(items), label)
