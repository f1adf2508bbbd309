"""A candidate as a patch or an archive, and cases as a workbook."""

import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from quarantine.archive import unpack
from quarantine.git.checkout import find_checkout
from quarantine.patch import patch
from supervisor.candidates.hand_on import markdown
from supervisor.errors import SupervisorError
from supervisor.store.evidence import Evidence, evidence_of, newest_scoring
from supervisor.store.home import Home
from supervisor.store.surveys import Survey
from supervisor.store.tables.core import Candidate, Registration

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def export(home: Home, candidate: Candidate, name: str) -> bytes:
    """In the format that the end of `name` stands for."""
    scoring = newest_scoring(home, candidate.id)
    if name.endswith((".tar.gz", ".tgz")):
        return home.blobs.get(candidate.sha256)
    if name.endswith(".xlsx"):
        return _changed_cases(evidence_of(scoring))
    if name.endswith(".md"):
        return markdown(candidate, evidence_of(scoring)).encode(errors="replace")
    if not name.endswith((".patch", ".diff")):
        raise SupervisorError(f"{name} has no known ending.", "Use .patch, .tar.gz, .md or .xlsx.")
    if candidate.verdict == "rejected":
        problem = "This archive failed its checks, so its paths are not safe in a patch."
        raise SupervisorError(problem, "Download it as an archive.")
    checkout = find_checkout(Path(home.get(Registration, candidate.target).folder))
    changes = unpack(home.blobs.get(candidate.sha256)).changes
    return patch(
        home.blobs.get_snapshot(scoring.base), changes, checkout.prefix if checkout else ""
    )


def survey_workbook(survey: Survey) -> bytes:
    rows = (
        (r.id, r.split, r.group, "pass" if r.passed else "fail", r.question, r.answer, r.outcome)
        for r in survey.results
    )
    return workbook(("Id", "Side", "Group", "Result", "Case", "Should", "Today"), rows)


def workbook(header: Sequence[str], rows: Iterable[Sequence[str | None]]) -> bytes:
    """Every cell is text: 007 keeps its zeros, and =1+1 is no formula. CSV can promise neither."""
    from openpyxl import Workbook  # slow to import
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Cases")
    sheet.freeze_panes = "A2"
    for letter, title in zip("ABCDEFGH", header, strict=False):
        sheet.column_dimensions[letter].width = 12 if title in ("Side", "Result") else 36
    for row in (header, *rows):
        texts = (_NOT_IN_XML.sub(lambda odd: ascii(odd[0])[1:-1], text or "") for text in row)
        cells = [WriteOnlyCell(sheet, text) for text in texts]
        for cell in cells:
            cell.data_type, cell.number_format = "s", "@"
        sheet.append(cells)
    book.save(data := io.BytesIO())
    return data.getvalue()


def _changed_cases(evidence: Evidence) -> bytes:
    rows: list[Sequence[str]] = []
    for group in evidence.changed:
        rows += [
            (case.id, group.split, group.kind, case.question, case.answer, case.before, case.after)
            for case in group.cases
        ]
        if more := group.count - len(group.cases):
            rows.append((f"and {more} more", group.split, group.kind))
    return workbook(("Id", "Side", "Result", "Case", "Should", "Before", "After"), rows)
