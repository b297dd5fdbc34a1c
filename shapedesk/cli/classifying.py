"""The commands that evaluate and classify."""

import typer

commands = typer.Typer()
