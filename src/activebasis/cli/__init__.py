"""The command line. Commands import the library when they run, so that help answers at once."""

import os
import signal
import sys
import warnings
from pathlib import Path
from typing import Any

import typer

from activebasis.cli import detect, encode, evaluate, features, learn, show
from activebasis.cli.terminal import progress_bars, say

app = typer.Typer(
    help="Learn deformable templates from unlabelled images; find, sketch and classify with them.",
    epilog="Example: activebasis learn photos -o book.npz && "
    "activebasis detect book.npz photos -o found.csv --sketches sketches",
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    learn.learn,
    encode.encode,
    detect.detect,
    features.features,
    show.show,
    evaluate.evaluate,
):
    description, _, examples = str(command.__doc__).partition("Examples:")
    app.command(
        help=description,
        epilog="\n\n".join(["Examples:", *map(str.strip, examples.strip().splitlines())]),
    )(command)


def main() -> None:
    """Run a command. Whatever the user can put right is reported in one line."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that drafts are removed
    warnings.showwarning = _show_warning
    try:
        with progress_bars():
            status = app(sys.argv[1:] or ["--help"], prog_name="activebasis", standalone_mode=False)
    except (KeyboardInterrupt, typer.Abort):
        status = 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 141
    except OSError as error:
        say(f"Error: {f'{error.filename}: {error.strerror}' if error.filename else error}")
        status = 1
    except (ValueError, MemoryError) as error:
        say(f"Error: {str(error) or 'out of memory'}")
        status = 1
    except Exception as error:
        if not hasattr(error, "format_message"):  # Typer's usage errors have no public base class
            raise
        say(f"Error: {error.format_message()}")
        status = 2
    sys.exit(status)


def _show_warning(
    message: Warning | str, category: type[Warning], filename: str, *_: Any, **__: Any
) -> None:
    # Pillow's warning about size and joblib's about cancelled tasks only come with our own errors.
    if category.__name__ != "DecompressionBombWarning" and "joblib" not in Path(filename).parts:
        say(f"Warning: {message}")
