"""Where this package's released names are now. `keep_old_names` explains the tables."""

from quarantine._moved.finder import keep_old_names

MODULES = {
    "corpus.chance": "corpus.stats.chance",
    "corpus.compare": "corpus.casefiles.compare",
    "corpus.copying": "corpus.checks.shared.copying",
    "corpus.declarations": "corpus._deprecated.declarations",
    "corpus.dependencies": "corpus._deprecated.dependencies",
    "corpus.files": "corpus.casefiles",
    "corpus.files.cells": "corpus.casefiles.cells",
    "corpus.files.columns": "corpus.casefiles.columns",
    "corpus.files.grid": "corpus.casefiles.grid",
    "corpus.files.guessing": "corpus.casefiles.guessing",
    "corpus.files.json_rows": "corpus.casefiles.json_rows",
    "corpus.files.reading": "corpus.casefiles.reading",
    "corpus.files.rows": "corpus.casefiles.rows",
    "corpus.files.settle": "corpus.casefiles.coerce",
    "corpus.files.table_rows": "corpus.casefiles.table_rows",
    "corpus.hedging": "corpus.checks.hedging",
    "corpus.hints": "corpus.checks",
    "corpus.hints.functions": "corpus.checks.diff.functions",
    "corpus.hints.gather": "corpus.checks.shared.ranking",
    "corpus.hints.hint": "corpus.check",
    "corpus.hints.invisible": "corpus.checks.diff.invisible",
    "corpus.hints.literals": "corpus.checks.literals",
    "corpus.hints.plain": "corpus.checks.diff.plain",
    "corpus.hints.reach": "corpus.checks.diff.reach",
    "corpus.hints.source": "corpus.checks.shared.changed_file",
    "corpus.layout": "corpus.project.layout",
    "corpus.measurement": "corpus.stats.measurement",
    "corpus.neighbours": "corpus.checks.shared.neighbours",
    "corpus.proposal": "corpus.project.detect",
    "corpus.sandbox_only": "corpus.project.sandbox_only",
    "corpus.scorers.calls": "corpus.scorers.shared.calls",
    "corpus.scorers.harness": "corpus.scorers.shared.harness",
    "corpus.scorers.mutation": "corpus.scorers.shared.mutation",
    "corpus.scorers.suite": "corpus.scorers.shared.suite",
    "corpus.shift": "corpus.stats.comparison",
    "corpus.signature": "corpus.casefiles.signature",
    "corpus.tampering": "corpus.checks.tampering",
    "corpus.trial": "corpus.stats.reruns",
    "corpus.values": "corpus.casefiles.values",
}
NAMES = {
    "corpus.hints.functions": {"changed_functions": "check"},
    "corpus.hints.gather": {"hints_on": "corpus.checks:hints_on"},
    "corpus.hints.source": {"Source": "ChangedFile"},
    "corpus.proposal": {
        "Aim": "corpus.project.draft:Aim",
        "Hints": "corpus.project.draft:InitOptions",
        "Proposal": "corpus.project.draft:Draft",
        "propose": "detect",
    },
    "corpus.shift": {"Shift": "Comparison"},
    "corpus.trial": {"Trial": "Rerunner"},
    "corpus.verdict": {"Shift": "Comparison"},
}
MEMBERS = {
    "corpus.project.detect": {"detect": {"hints": "options"}},
    "corpus.scorer": {"Batch": {"merit": "score"}},
    "corpus.stats.reruns": {"Rerunner": {"shift": "comparison"}},
}

keep_old_names(MODULES, NAMES, MEMBERS)
