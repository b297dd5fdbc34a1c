"""Parameters, declared once. Forms, flags and cache keys derive from the declaration."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from shapedesk.core.errors import WrongCall


@dataclass(frozen=True)
class Parameter:
    """The type of `default` is the parameter's type. Numbers have bounds, and text has choices."""

    name: str
    label: str
    help: str
    default: bool | int | float | str
    bounds: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()
    least_means: str = ""  # what a form shows in place of the least number

    def checked(self, value: Any) -> Any:
        if self.choices and value not in self.choices:
            raise WrongCall(f"{self.name} is {value!r}. Choose one of: {', '.join(self.choices)}.")
        kind = type(self.default)
        try:
            converted = kind(value)
        except (TypeError, ValueError, OverflowError):
            converted = None
        if converted != value:
            wanted = {bool: "True or False", int: "a whole number", float: "a number", str: "text"}[kind]
            raise WrongCall(f"{self.name} is {value!r}. It must be {wanted}.")
        if self.bounds and not self.bounds[0] <= value <= self.bounds[1]:
            low, high = self.bounds
            raise WrongCall(f"{self.name} is {value}. It must be between {low:g} and {high:g}.")
        return converted


def resolve(declared: Sequence[Parameter], given: Mapping[str, Any], owner: str) -> dict[str, Any]:
    """Every declared parameter with its checked value, or its default."""
    names = [parameter.name for parameter in declared]
    for name in given.keys() - names:
        raise WrongCall(f"{owner} has no parameter {name}. It has: {', '.join(names) or 'none'}.")
    return {each.name: each.checked(given.get(each.name, each.default)) for each in declared}
