"""Where this package's released names are now. `keep_old_names` explains the tables."""

from quarantine._moved.finder import keep_old_names

MODULES = {
    "quarantine.commit": "quarantine.git.commit",
    "quarantine.git": "quarantine.git.checkout",
    "quarantine.ignore": "quarantine.git.ignore",
}
NAMES: dict[str, dict[str, str]] = {}
MEMBERS = {"quarantine.journal": {"Journal": {"settle": "commit_or_roll_back"}}}

keep_old_names(MODULES, NAMES, MEMBERS)
