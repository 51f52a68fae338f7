"""What every tool is: a class whose fields are its arguments, and whose docstring is its description."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from .call import Call
from .fitting import Json


def listed(value: Any) -> Any:
    return [value] if isinstance(value, str | dict) else value


Strings = Annotated[list[str], BeforeValidator(listed)]


class Arguments(BaseModel):
    # A misspelt filter that was ignored would answer a different question.
    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, given: Any) -> Any:
        return {key: value for key, value in given.items() if value is not None} if isinstance(given, dict) else given


class Tool(Arguments):
    def answer(self, call: Call) -> Json:
        raise NotImplementedError


class OverFiles(Tool):
    files: Strings = Field(
        default=[],
        description="Files or folders, absolute or relative to a root. By default, the project's sources and the "
        "trace exports under the roots.",
    )
