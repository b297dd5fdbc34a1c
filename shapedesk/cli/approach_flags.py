"""The flags that the commands which evaluate and classify share."""

from typing import Annotated, Literal

import typer

from shapedesk.methods.registry import METHODS

_NAMES = ("auto", *METHODS)


def _known(method: str) -> str:
    if method not in _NAMES:
        raise typer.BadParameter(f"There is no method called {method}. Choose one of: {', '.join(_NAMES)}.")
    return method


Method = Annotated[str, typer.Option(metavar="M", callback=_known, help=f"One of {', '.join(_NAMES)}.")]
Classifier = Annotated[
    Literal["knn", "kernel"] | None, typer.Option(help="[default: kernel for auto, knn for a named method]")
]
GroupBy = Annotated[
    str | None,
    typer.Option(
        metavar="COLUMN",
        help="Keep objects with one cell together in splits and shuffles. [default: as in the window]",
    ),
]
Accepted = Annotated[bool, typer.Option("--accepted", help="Count accepted predictions as classes too.")]
