"""Records as JSON text. Reading checks every field, since records also arrive in files."""

from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cached_property
from typing import Annotated, Any, Generic, TypeVar

from pydantic import AfterValidator, AwareDatetime, ConfigDict, Field, TypeAdapter

Record = TypeVar("Record")

LONGEST_TEXT = 5000

Id = Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]
Moment = Annotated[
    AwareDatetime,
    Field(gt=datetime(1971, 1, 1, tzinfo=UTC), lt=datetime(2999, 1, 1, tzinfo=UTC)),
    AfterValidator(lambda moment: moment.astimezone()),
]
"""Read back in this computer's time zone."""


def now() -> datetime:
    return datetime.now().astimezone()


def moment_at(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC).astimezone()


class JsonColumn(Generic[Record]):
    def __init__(self, kind: type[Record]) -> None:
        self._kind = kind

    @cached_property
    def _adapter(self) -> TypeAdapter[list[Record]]:
        config = ConfigDict(allow_inf_nan=False, str_max_length=LONGEST_TEXT)
        many: Any = list.__class_getitem__(self._kind)
        return TypeAdapter(many, config=config)

    def text(self, record: Record) -> str:
        return self._adapter.dump_json([record])[1:-1].decode()

    def records(self, texts: Iterable[str]) -> list[Record]:
        return self._adapter.validate_json(f"[{','.join(texts)}]")

    def record(self, text: str) -> Record:
        (record,) = self.records([text])
        return record
