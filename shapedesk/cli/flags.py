"""Flags, made from declared parameters."""

import functools
import inspect
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from shapedesk.core.errors import WrongCall
from shapedesk.core.parameters import Parameter
from shapedesk.methods.registry import METHODS

Command = Callable[..., None]


def with_flags(name: str, flags: Sequence[inspect.Parameter]) -> Callable[[Command], Command]:
    """Swap a command's argument `name` for flags. It receives the ones that were typed, as a dict.

    A flag is left out if the command has an argument of that name already.
    """

    def decorate(command: Command) -> Command:
        signature = inspect.signature(command)
        own = {each.name: each for each in signature.parameters.values() if each.name != name}
        added = {each.name: each for each in flags if each.name not in own}

        @functools.wraps(command)
        def run(**arguments: Any) -> None:
            values = {each: arguments.pop(each) for each in added}
            command(
                **arguments, **{name: {each: value for each, value in values.items() if value is not None}}
            )

        arguments = [each.replace(kind=each.KEYWORD_ONLY) for each in (*own.values(), *added.values())]
        run.__signature__ = signature.replace(parameters=arguments)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in arguments}
        return run

    return decorate


def flag_for(parameter: Parameter) -> inspect.Parameter:
    name = parameter.flag or "--" + parameter.name.replace("_", "-")
    if not name.startswith("-"):
        return _keyword(
            parameter.name, Annotated[str, typer.Argument(metavar=name.upper(), help=parameter.help)], True
        )

    def checked(value: Any) -> Any:
        if value is None or value == []:
            return None
        if parameter.slots:
            return [each.strip() for each in value.split(",")]
        try:
            return list(map(parameter.checked, value)) if parameter.many else parameter.checked(value)
        except WrongCall as error:
            raise typer.BadParameter(str(error)) from error

    usual = parameter.unset[:1].lower() + parameter.unset[1:] or parameter.default
    notes = " Repeatable." * parameter.many + f" [default: {usual}]" * bool(usual or parameter.bounds) * (
        parameter.kind is not bool and not parameter.slots
    )
    option = typer.Option(
        f"{name}/--no-{name[2:]}" if parameter.default is True else name,
        help=parameter.help + notes,
        metavar="A,B"
        if parameter.slots
        else "|".join(parameter.choices)
        or parameter.domain
        or {str: "TEXT", int: "N", float: "X"}.get(parameter.kind),
        min=parameter.bounds[0] + 1 if parameter.bounds and parameter.unset else None,
        callback=checked,
        show_default=False,
    )
    kind: Any = list[str] if parameter.many else parameter.kind
    return _keyword(parameter.name, Annotated[kind | None, option])


def file_flag(name: str, help: str) -> inspect.Parameter:
    option = typer.Option(f"--{name}", *["-o"] * (name == "output"), metavar="FILE", help=help)
    return _keyword(name, Annotated[Path | None, option])


def _keyword(name: str, annotation: Any, is_required: bool = False) -> inspect.Parameter:
    default = inspect.Parameter.empty if is_required else None
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def _method_flags() -> list[inspect.Parameter]:
    """One flag for each name, whichever methods have it. The method that is chosen checks the value."""
    declared: dict[str, dict[str, Parameter]] = {}
    for method in METHODS.values():
        for parameter in method.parameters:
            declared.setdefault(parameter.name, {})[method.name] = parameter
    flags = []
    for name, owners in declared.items():
        example, defaults = next(iter(owners.values())), dict[Any, list[str]]()
        for owner, parameter in owners.items():
            defaults.setdefault("off" if parameter.default is False else parameter.default, []).append(owner)
        used_by = "; ".join(f"{default} for {', '.join(methods)}" for default, methods in defaults.items())
        choices = "|".join(dict.fromkeys(choice for each in owners.values() for choice in each.choices))
        option = typer.Option(
            f"--{name}/--no-{name}" if example.kind is bool else f"--{name}",
            help=f"{example.help} [default: {used_by}]",
            metavar=choices or None,
            show_default=False,
        )
        kind: Any = example.kind
        flags.append(_keyword(name, Annotated[kind | None, option]))
    return flags


METHOD_FLAGS = _method_flags()
