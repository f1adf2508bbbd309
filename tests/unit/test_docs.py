import re

import typer

from corpus.target import SandboxConfig, ScoreConfig, Target
from supervisor.cli.main import app
from supervisor.settings import Settings, variable
from tests.support.paths import ROOT


def names(command, path="coldframe"):
    for name, inner in getattr(command, "commands", {}).items():
        yield f"{path} {name}"
        yield from (
            flag for option in inner.params for flag in option.opts if flag.startswith("--")
        )
        yield from names(inner, f"{path} {name}")


def test_every_command_flag_and_setting_is_documented():
    text = (ROOT / "docs/reference/commands.md").read_text()
    wanted = [*names(typer.main.get_command(app)), *map(variable, Settings.model_fields)]
    assert "--replay" in wanted
    assert [name for name in wanted if f"`{name}" not in text] == []


def test_every_key_of_a_target_is_documented():
    text = "".join(
        (ROOT / f"docs/reference/{page}.md").read_text()
        for page in ("targets", "environments", "scorers", "cases")
    )
    tables = (Target, ScoreConfig, SandboxConfig)
    keys = {key for table in tables for key in table.model_fields} - {"score", "sandbox"}
    assert [key for key in keys if f"| `{key}` |" not in text] == []


def anchors(page):
    titles = re.findall(r"^#+ (.+)", page.read_text(), re.M)
    return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


def test_links_lead_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/**/*.md")):
        for link, part in re.findall(r"\]\(([^)#]*)#?([^)]*)", page.read_text()):
            linked = page.parent / link if link else page
            assert linked.exists(), f"{page.name}: {link}"
            assert not part or part in anchors(linked), f"{page.name}: {link}#{part}"
