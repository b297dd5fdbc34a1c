"""The commands that morph, explore and report."""

import typer

commands = typer.Typer()
