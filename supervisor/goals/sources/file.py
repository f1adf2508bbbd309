"""Sources that read a file: whether it exists, its text, or a place in its JSON or its table."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from corpus.errors import CorpusError
from corpus.text import decode
from supervisor.errors import Unobservable
from supervisor.goals.rules.evidence import Layer
from supervisor.goals.sources.picking import Pick, from_json, from_table
from supervisor.goals.sources.scene import Scene
from supervisor.goals.sources.source import Seen, Source

_LARGEST = 50 * 1024 * 1024


class _File(Source, frozen=True):
    path: str = Field(min_length=1, pattern=r"^[^\x00]*$", description="The file")
    exists: bool = Field(default=False, description="Only look whether it exists")
    key: str | None = Field(default=None, description="In JSON: a place, such as totals.paid")
    column: str | None = Field(default=None, description="In a CSV, TSV or xlsx: the column")
    row: Pick = Field(default="newest", description="The row of that column, or a summary")
    decimal: Literal[".", ","] | None = Field(default=None, description="Its decimal mark")

    @model_validator(mode="after")
    def _reads_one_thing(self) -> Self:
        if self.exists + (self.key is not None) + (self.column is not None) > 1:
            raise ValueError("takes only one of exists, key and column")
        return self

    def describe(self) -> str:
        if self.exists:
            return f"whether {self.path} exists"
        if self.column:
            rows = self.row if self.row in ("sum", "mean", "count") else f"{self.row} row"
            return f"the {rows} of the column {self.column} in {self.path}"
        return f"{self.key or 'the text'} in {self.path}"

    def _seen(self, data: bytes | None) -> Seen:
        if self.exists:
            return Seen(data is not None, f"Looked for {self.path}.")
        if data is None:
            raise Unobservable(f"There is no file {self.path}.", "Put it back, or correct `path`.")
        if self.column is not None:
            value, where = from_table(data, self.path, self.column, self.row, self.decimal)
            return Seen(value, f"Read from {self.path}, {where}.", stamp=f"{value} in {where}")
        if self.key is not None:
            return Seen(from_json(data, self.path, self.key), f"Read {self.describe()}.")
        try:
            text = decode(data, self.path).strip()
        except CorpusError as error:
            raise Unobservable(str(error), error.remedy) from None
        if not text or "\n" in text or len(text) > 200:
            remedy = "Name a `column` of its table, or a `key` of its JSON."
            raise Unobservable(f"{self.path} does not hold a single value.", remedy)
        return Seen(text, f"Read {self.describe()}.")


class HostFile(_File, frozen=True):
    kind = "file"

    def anchored(self, folder: Path) -> Self:
        path = os.path.normpath(folder / os.path.expanduser(self.path))
        return self.model_copy(update={"path": path})

    def read(self, scene: Scene) -> Seen:
        path = Path(self.path)
        try:
            if self.exists or not path.is_file():
                return self._seen(b"" if self.exists and path.exists() else None)
            if (info := path.stat()).st_size > _LARGEST:
                raise Unobservable(f"{path} is larger than {_LARGEST >> 20} MB.", "Shorten it.")
            seen = self._seen(path.read_bytes())
            return replace(seen, stamp=seen.stamp or f"{seen.value} at {info.st_mtime_ns}")
        except OSError as error:
            remedy = "Check its permissions."
            raise Unobservable(f"Cannot read {path}: {error.strerror}.", remedy) from None


class TargetFile(_File, frozen=True):
    """A file that the agent may edit. What it says is then only the agent's word."""

    kind = "target-file"
    needs_target = True

    def read(self, scene: Scene) -> Seen:
        file = scene.version.snapshot.files.get(self.path)
        seen = self._seen(file.data if file else None)
        return seen if self.exists else replace(seen, layer=Layer.REPORT)
