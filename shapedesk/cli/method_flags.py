"""Every method's parameters as flags, made from their declarations."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from shapedesk.core.parameters import Parameter
from shapedesk.methods.registry import METHODS


def with_method_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Swap a command's `parameters` argument for flags. It receives the ones that were typed, as a dict.

    A flag is left out if the command has an argument of that name itself.
    """
    signature = inspect.signature(command)
    declared: dict[str, dict[str, Parameter]] = {}
    for method in METHODS.values():
        for parameter in method.parameters:
            if parameter.name not in signature.parameters:
                declared.setdefault(parameter.name, {})[method.name] = parameter

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        values = {name: arguments.pop(name) for name in declared}
        command(**arguments, parameters={name: value for name, value in values.items() if value is not None})

    own = [each for each in signature.parameters.values() if each.name != "parameters"]
    arguments = [*own, *(_flag(name, owners) for name, owners in declared.items())]
    run.__signature__ = signature.replace(parameters=arguments)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in arguments}
    return run


def _flag(name: str, owners: dict[str, Parameter]) -> inspect.Parameter:
    example = next(iter(owners.values()))
    defaults: dict[Any, list[str]] = {}
    for method, parameter in owners.items():
        defaults.setdefault("off" if parameter.default is False else parameter.default, []).append(method)
    used_by = "; ".join(f"{default} for {', '.join(methods)}" for default, methods in defaults.items())
    choices = "|".join(dict.fromkeys(choice for each in owners.values() for choice in each.choices))
    option = typer.Option(
        f"--{name}", help=f"{example.help} [default: {used_by}]", metavar=choices or None, show_default=False
    )
    annotation = Annotated[type(example.default) | None, option]  # type: ignore[valid-type]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
