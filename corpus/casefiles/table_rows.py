"""The rows of a CSV, TSV or xlsx file, below the header that has the needed columns."""

from collections.abc import Callable, Collection, Sequence

from corpus.casefiles.amounts import bare_amount
from corpus.casefiles.cells import Cell, Column
from corpus.casefiles.grid import Grid, grids_in, is_total
from corpus.casefiles.rows import MAX_CASES, Row, too_many
from corpus.errors import BadLine, CorpusError, closest
from corpus.target import ScoreConfig
from corpus.text import count, fold

Lacks = Callable[[Collection[str]], Sequence[str]]
"""Which needed columns a header lacks, given its folded names."""


def table_rows(data: bytes, name: str, config: ScoreConfig, lacks: Lacks) -> list[Row]:
    """The values are Cells. Raises CorpusError."""
    grid, (start, header) = _find_header(grids_in(data, name), name, config.sheet, lacks)
    names = [title.strip() for title in header]
    columns = {
        n: Column(title, config.decimal, config.date_format, grid.has_free_commas)
        for n, title in enumerate(names)
        if title
    }
    folded = [fold(column.name) for column in columns.values()]
    for twice in {title for title in folded if folded.count(title) > 1}:
        if lacks(set(folded) - {twice}):
            raise BadLine(start, f"two columns are named {twice}", "Rename one of them.")
    rows: list[Row] = []
    for line, texts in grid.rows():
        if line <= start or texts == header:  # joining two files repeats the header
            continue
        if len(rows) == MAX_CASES:
            raise too_many(name)
        if grid.delimiter:
            _check_width(line, texts, columns, len(header), lacks)
        texts += [""] * (len(header) - len(texts))
        for n, column in columns.items():
            column.texts.append(texts[n])
        rows.append((line, {c.name: Cell(texts[n], line, c) for n, c in columns.items()}))
    if rows and _ends_in_totals(columns.values()):
        remedy = "Remove it, or move it up if it is a case."
        raise BadLine(rows[-1][0], "it looks like a row of totals", remedy)
    for column in columns.values():
        column.neighbours = columns.values()
    return rows


def _ends_in_totals(table: Collection[Column]) -> bool:
    """Besides its label, the row has a sum, or gaps that the first has not, or is below numbers."""
    columns = [column.texts for column in table]
    if not is_total(last := [texts[-1] for texts in columns]):
        return False
    *above, _ = next(texts for texts in columns if texts[-1].strip())
    is_below_numbers = len(above) > 1 and all(map(bare_amount, above))
    has_gaps = not all(last) and all(texts[0] for texts in columns)
    return is_below_numbers or has_gaps or any(map(_ends_in_a_sum, table))


def _ends_in_a_sum(column: Column) -> bool:
    """Or in a mean, as far as a spreadsheet would round it."""
    try:
        *above, last = (
            Cell(text, 0, column).read("float") for text in column.texts if text.strip()
        )
    except (ValueError, BadLine):
        return False
    return len(set(above)) > 1 and any(abs(sum(above) / n - last) < 0.01 for n in (1, len(above)))


def _find_header(
    grids: list[Grid], name: str, sheet: str | None, lacks: Lacks
) -> tuple[Grid, tuple[int, list[str]]]:
    titles = [grid.sheet for grid in grids if grid.sheet]
    if sheet and titles and not (grids := [g for g in grids if fold(str(g.sheet)) == fold(sheet)]):
        raise CorpusError(f"{name} has no sheet {sheet!r}.", f"It has: {', '.join(titles)}.")
    found = {}
    for grid in grids:
        if row := next((r for r in grid.head() if not lacks(set(map(fold, r[1])))), None):
            found[grid] = row
    if titles and len(found) > 1:
        sheets = [str(grid.sheet) for grid in found]
        raise CorpusError(
            f"{name} has cases on the sheets {', '.join(sheets)}.",
            f'Choose one under [score]: sheet = "{sheets[0]}".',
        )
    if found:
        return next(iter(found.items()))
    line, header = next((row for g in grids if (row := g.likely_header())[1]), (1, []))
    if not header:
        raise CorpusError(f"{name} has no cases.", "It needs a header, and a case on each row.")
    names = [title.strip() for title in header if title.strip()]
    missing = lacks(set(map(fold, names)))[0]
    meant = closest(missing, names)
    raise BadLine(
        line,
        f'there is no column "{missing}", only {", ".join(names)[:200]}',
        (f'Is it "{meant}"? ' if meant else "")
        + 'Name the columns under [score], such as args = ["Title"] and expected = "Slug".',
    )


def _check_width(
    line: int, texts: list[str], columns: dict[int, Column], width: int, lacks: Lacks
) -> None:
    if any(text.strip() for text in texts[width:]):
        remedy = "Put quotes around a cell that holds the separator."
    elif len(texts) < width and lacks({fold(c.name) for n, c in columns.items() if n < len(texts)}):
        remedy = "Complete the row, or remove it if it is no case."
    else:
        return
    raise BadLine(line, f"it has {count(len(texts), 'cell')}, and the header has {width}", remedy)
