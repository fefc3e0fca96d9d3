"""The base of every group of settings."""

from collections.abc import Mapping
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from explorer.errors import Refusal

Group = TypeVar("Group", bound="Options")


class Options(BaseModel):
    """Frozen, checked values. A field's description is its tooltip and its command-line help."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def changed(self, **changes: Any) -> Self:
        """A copy with `changes`, checked as `model_copy` would not."""
        try:
            return self.with_values(changes)
        except ValueError as fault:
            raise Refusal(f"{fault}.") from None

    def with_values(self, changes: Mapping[str, Any]) -> Self:
        """As `changed`, but it raises the ValueError that another model's validator passes on."""
        try:
            return self.model_validate({**self.__dict__, **changes})
        except ValidationError as error:
            place, value, reason = first_fault(error)
            subject = f"The {place[0].replace('_', ' ')} cannot be {value!r}. " if place else ""
            raise ValueError(subject + reason) from None

    def only(self, group: type[Group]) -> Group:
        """The values that belong to `group`, to hand to the layer that needs no others."""
        return group.model_construct(**{name: getattr(self, name) for name in group.model_fields})

    def differences(self, other: Self) -> set[str]:
        """The names of the settings that `other` has another value for."""
        return {name for name, value in self.__dict__.items() if value != other.__dict__[name]}


def first_fault(error: ValidationError) -> tuple[list[str], object, str]:
    """The names that lead to a bad value, the value, and what is wrong with it."""
    fault = error.errors()[0]
    return list(map(str, fault["loc"])), fault["input"], fault["msg"].removeprefix("Value error, ")
