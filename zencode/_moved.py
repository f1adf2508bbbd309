"""Where this package's released names are now. `keep_old_names` explains the tables."""

from quarantine._moved.finder import keep_old_names

MODULES = {"zencode.desk": "zencode.page_session"}
NAMES = {
    "zencode.desk": {"Standing": "PageScore", "BareDesk": "BasePageSession", "Desk": "PageSession"},
    "zencode.session": {"Crew": "AgentSetup"},
}
MEMBERS = {
    "zencode.page_session": {
        "BasePageSession": {"standings": "scores", "standing": "score"},
        "PageSession.__init__": {"crew": "setup"},
    },
    "zencode.session": {"Session.__init__": {"crew": "setup"}},
    "zencode.web.page": {"serving_page": {"desk": "page_session"}},
}

keep_old_names(MODULES, NAMES, MEMBERS)
