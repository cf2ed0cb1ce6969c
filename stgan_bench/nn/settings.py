"""Settings in frozen, typed groups. A model's own group extends those that it shares, and all are flat in YAML."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

type Fraction = Annotated[float, Field(ge=0, lt=1)]


class Group(BaseModel):
    """A value lives in YAML. A default here is how a model behaved before it had that setting."""

    model_config = ConfigDict(frozen=True, extra="forbid")
