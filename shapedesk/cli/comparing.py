"""The commands that compare outlines."""

import typer

commands = typer.Typer()
