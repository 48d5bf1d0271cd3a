"""Processor time, which does not depend on what else the machine is doing."""

import statistics
import time
from collections.abc import Callable
from typing import Any


class Stopwatch:
    """Calls a function, from any thread, and keeps the time of each call."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._function = function
        self._times: list[float] = []

    def __call__(self, item: Any) -> Any:
        start = time.thread_time()
        result = self._function(item)
        self._times.append(time.thread_time() - start)
        return result

    @property
    def seconds(self) -> float:
        """The median call: the first ones also load the kernels."""
        return statistics.median(self._times or [0.0])
