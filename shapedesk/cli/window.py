"""The commands that open the window."""

from pathlib import Path

import typer

commands = typer.Typer()


def asks_for_window(arguments: list[str], app: typer.Typer) -> bool:
    """Whether this is `shapedesk` or `shapedesk PROJECT`. A mistyped command is neither."""
    if len(arguments) != 1:
        return not arguments
    is_command = arguments[0] in typer.main.get_group(app).commands
    return not is_command and (Path(arguments[0]).exists() or arguments[0].endswith(".shapedesk"))
