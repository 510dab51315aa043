"""What the records in a process's file have in common."""

from typing import Annotated

from pydantic import BaseModel, Field

Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_.-]*$")]  # safe to write into a deck


class Record(BaseModel, frozen=True, extra="forbid", defer_build=True):
    pass
