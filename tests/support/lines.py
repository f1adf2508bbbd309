"""A review of changes to single lines, and what its pages say about them."""

import html
import re

from quarantine.snapshot import File

LINES = "".join(f"line {n}\n" for n in range(1, 21))


def with_line(text, number, new):
    lines = text.splitlines(keepends=True)
    lines[number - 1] = f"{new}\n"
    return "".join(lines)


def edit_line(path, number, new):
    path.write_text(with_line(path.read_text(), number, new))


def propose_line(review, path, number, new, **more):
    changed = File(with_line(path.read_text(), number, new).encode())
    return review.propose({str(path.relative_to(review.project)): changed}, **more)


def words_of(response):
    main = response.text.partition("<main")[2].partition("</main>")[0]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", main)).split())


def post(client, candidate, button, **form):
    origin = {"Origin": "http://127.0.0.1:1"}
    return client.post(f"/candidates/{candidate}/{button}", data=form, headers=origin)


def hidden_fields(response):
    return dict(re.findall(r'type="hidden" name="(\w+)" value="(\w+)"', response.text))
