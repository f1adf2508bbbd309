"""How a project's packages get into the image."""

import os

from tests.support.project import append, write_files


def test_only_adding_or_rebuilding_changes_the_image(
    sandbox, cli, project, wheel, dashboard, tmp_path
):
    name = f"dep{os.urandom(4).hex()}"  # no image of an earlier run has it
    wheel(name, 1)
    cli.run("target", "add", project)
    write_files(project, {"requirements.txt": name})
    append(project / "shout.py", f"import {name}\n")
    said = cli.fails("score", project)
    assert "coldframe target rebuild shout" in said
    assert f"No module named '{name}'" in said

    cli.run("target", "rebuild", "shout")
    change = write_files(tmp_path / "change", {"shout.py": f"import {name}\nshout = str.upper\n"})
    candidate = cli.json("submit", project, change)["candidate"]
    assert candidate["verdict"] == "improved"
    wheel(name, 2)
    cli.run("target", "rebuild", "shout")
    assert "the image changed" in dashboard.client.get(f"/candidates/{candidate['id']}").text

    write_files(project, {"requirements.txt": "absent"})
    assert "absent was not found" in cli.fails("target", "add", project)


def test_the_sandbox_table_sets_the_limits_and_the_image(sandbox, cli, project):
    write_files(project, {"shout.py": "big = b'x' * 300_000_000\nshout = str.upper\n"})
    assert cli.json("score", project)["hidden"]["passed"] == 8
    append(project / "coldframe.toml", "[sandbox]\nmemory_mb = 128\n")
    assert "does not load" in cli.fails("score", project)
    append(project / "coldframe.toml", 'image = "localhost/absent"\n')
    assert "does not have the image localhost/absent" in cli.fails("score", project)
