"""Sources that rest on judgement: the person's, or a model's."""

from pydantic import Field

from quarantine.paths import matches
from supervisor.errors import Unobservable
from supervisor.goals.rules.evidence import Layer
from supervisor.goals.rules.gap import Value, as_number
from supervisor.goals.sources.scene import Scene
from supervisor.goals.sources.source import Seen, Source
from supervisor.roles.rater import RATER

_SHOWN = 40_000  # characters


class Person(Source, frozen=True):
    kind = "person"

    question: str = Field(default="", description="What the inbox asks you")

    def describe(self) -> str:
        return f"a value that you enter{self.question and f': {self.question}'}"

    def read(self, scene: Scene) -> Seen:
        return Seen(value_of_entry(scene.entered), "You entered it.")


def value_of_entry(text: str | None) -> Value | None:
    return {"yes": True, "true": True, "no": False, "false": False}.get((text or "").lower(), text)


class Review(Source, frozen=True):
    kind = "review"
    layer = Layer.REVIEW
    confidence = 0.6
    needs_target = True

    question: str = Field(min_length=1, description="What a model answers, from 0 to 1")
    files: str = Field(default="**", description="A glob for the files that it reads")

    def describe(self) -> str:
        return f"a model's answer, from 0 to 1, about {self.files}: {self.question}"

    def read(self, scene: Scene) -> Seen:
        files = scene.version.snapshot.files
        texts = [
            f"### {path}\n{file.data.decode(errors='replace')}"
            for path, file in files.items()
            if matches(path, [self.files]) and b"\0" not in file.data
        ]
        shown = "\n\n".join(texts)
        if not shown or len(shown) > _SHOWN:
            problem = f"{self.files} matches {'too much to review' if shown else 'no text file'}."
            raise Unobservable(problem, f"Make `files` match at most {_SHOWN:,} characters.")
        question = RATER.render({"task": {"question": self.question}, "source": {"files": shown}})
        answer = scene.ask_model(question) or {}
        given = answer.get("value")
        value = as_number(given) if isinstance(given, int | float | str) else None
        if value is None or not 0 <= value <= 1:
            raise Unobservable("No model gave a readable review.", "Use a larger model.")
        reason = str(answer.get("reason", ""))[:1000]
        return Seen(value, f"A model's review: {reason}", reason)
