"""The commands that import and export."""

import typer

commands = typer.Typer()
