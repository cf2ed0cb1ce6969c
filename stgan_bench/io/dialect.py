"""The settings that settle what a table file leaves open. Unset, each is read off the file or refused."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict

type Names = Annotated[
    list[str], BeforeValidator(lambda given: given if isinstance(given, list) else [given] * (given is not None))
]


class Dialect(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, frozen=True)

    delimiter: Literal["comma", "semicolon", "tab", "pipe", "space"] | None = None
    decimal: Literal["point", "comma"] | None = None
    day_first: bool | None = None
    header: bool | None = None
    missing: Names = []  # what stands for a missing value, besides an empty cell and NA
    sheet: str | None = None
