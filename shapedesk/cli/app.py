"""The `shapedesk` command."""

import gc
import io
import logging
import sys
import warnings

import typer

from shapedesk import __version__
from shapedesk.cli import analyses, classifying, correcting, files, model, study, window, writing
from shapedesk.cli.console import say
from shapedesk.core.errors import ShapedeskError, WrongCall
from shapedesk.core.parallel import rare_collections

app = typer.Typer(
    help="Classify things by their outlines. With no command, or with only a project, the window opens.",
    cls=analyses.Commands,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
for module in (window, files, correcting, study, classifying, analyses, writing):
    app.add_typer(module.commands)
app.add_typer(model.commands, name="model")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # What goes to a file is UTF-8. A console that lacks a letter must not stop the command.
            stream.reconfigure(
                encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace"
            )
    # What these say of an odd file is for programmers. A file that cannot be read is reported as that.
    warnings.filterwarnings("ignore", module="PIL|openpyxl")
    for library in ("tifffile", "roifile"):
        logging.getLogger(library).disabled = True
    arguments = sys.argv[1:]
    if arguments == ["--version"]:
        print(f"shapedesk {__version__}")
        return
    if window.asks_for_window(arguments, app):
        arguments = ["open", *arguments]
    try:
        with rare_collections():
            app(arguments, prog_name="shapedesk")
    except ShapedeskError as error:
        say(str(error))
        sys.exit(2 if isinstance(error, WrongCall) else 1)
    finally:
        gc.freeze()  # or else Python searches every library for cycles on its way out
