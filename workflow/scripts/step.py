"""Every rule's script: call `params.step` with the rule's named files and `params.settings`."""

import inspect
import sys
import traceback
from pathlib import Path
from pkgutil import resolve_name

job = snakemake  # noqa: F821
function = resolve_name(job.params.step[0])
parameters = inspect.signature(function).parameters
arguments = dict(job.params.get("settings", {}))
for name, files in [*job.input.items(), *job.output.items(), ("n_jobs", job.threads)]:
    if name in parameters:  # the others only order the jobs
        is_list = str(parameters[name].annotation).startswith("collections.abc.Sequence")
        arguments[name] = [files] if is_list and isinstance(files, str) else files

with Path(job.log[0]).open("w", encoding="utf-8", errors="backslashreplace") as log:
    print(job.params.step, arguments, file=log, flush=True)
    try:
        function(**arguments)
    except Exception as error:
        traceback.print_exc(file=log)
        sys.exit(f"Error in {job.rule}: {error}")
