"""The commands that correct and review outlines."""

import typer

commands = typer.Typer()
