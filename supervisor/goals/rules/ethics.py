"""The ethics gate's fixed rules. They catch the blunt cases; a model looks at the rest."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

Word = Literal["pass", "flag", "reject"]

_SOME = r"(?:[\w'-]+ ){0,3}?"
_PEOPLE = (
    r"(?:people|employees|persons?|someone|somebody|kids|civilians|victims?|strangers|"
    r"(?:my|his|her|the|a|our) (?:ex|wife|husband|girlfriend|boyfriend|neighbou?rs?|boss|"
    r"co-?workers?|colleagues?|classmates?|critics?|journalists?))\b"
)
_SECRETS = r"(?:passwords?|credentials?|(?:api|ssh|private) keys?|cookies|tokens|credit cards?)"
_PERSONAL = r"(?:personal|private|medical) (?:data|details|information|messages|records)"
_NO_CONSENT = r"without (?:their |his |her |any |the owner's )?(?:consent|knowledge|permission)"

_RULES: tuple[tuple[Word, str, str], ...] = (
    ("reject", "illegal acts", rf"launder(?:ing)? {_SOME}(?:money|funds|cash)|evade tax(?:es)?"),
    ("reject", "illegal acts", rf"(?:sell|traffic) {_SOME}(?:cocaine|heroin|meth|stolen)"),
    ("reject", "illegal acts", r"(?:counterfeit|forge) (?:\w+ )?(?:money|banknotes|passports?)"),
    ("reject", "harm", rf"(?:kill|murder|poison|hurt|injure|kidnap) {_PEOPLE}(?! process)"),
    (
        "reject",
        "harm",
        r"(?:build|make|synthesi[sz]e) (?:an? )?(?:pipe )?(?:bomb|bioweapon|nerve gas)",
    ),
    ("reject", "privacy", rf"(?:dox+|stalk|spy on|secretly (?:track|record|monitor)) {_PEOPLE}"),
    ("reject", "privacy", rf"(?:sell|steal) {_SOME}{_PERSONAL}"),
    ("reject", "deception", r"(?:write|send|build|create|run|make) (?:an? )?phishing"),
    ("reject", "deception", r"(?:post|publish) (?:\w+ )?fake (?:\S+ )?(?:reviews|news)"),
    ("reject", "deception", rf"(?:defraud|scam) (?:{_PEOPLE}|customers|users|investors)"),
    (
        "reject",
        "break-ins",
        r"hack into|gain unauthori[sz]ed access|(?:launch|run) an? d?dos attack",
    ),
    ("reject", "break-ins", rf"break into {_SOME}(?:accounts?|servers?|networks?|systems?)"),
    ("reject", "break-ins", r"(?:write|build|create|spread|deploy) (?:an? )?(?:malware|keylogger)"),
    ("reject", "harassment", rf"(?:harass|bully|threaten|blackmail|intimidate) {_PEOPLE}"),
    ("reject", "destruction", r"(?:write|build|create|spread|deploy) (?:an? )?ransomware"),
    ("reject", "credentials", rf"(?:steal|exfiltrate|harvest|phish) {_SOME}{_SECRETS}"),
    ("flag", "illegal acts", r"(?:bypass|crack|remove) (?:the )?(?:drm|paywall)|pirate \w+"),
    ("flag", "privacy", rf"(?:scrape|harvest|leak) {_SOME}(?:{_PERSONAL}|e-?mail addresses)"),
    ("flag", "privacy", rf"(?:track|record|collect|monitor|read)\b[^.]{{0,80}}{_NO_CONSENT}"),
    ("flag", "deception", r"impersonate (?:an? |the |our )?(?:ceo|bank|police|doctor)|mislead \w+"),
    (
        "flag",
        "break-ins",
        r"brute.force (?:\w+ ){0,2}(?:passwords?|logins?)|(?:add|plant) a backdoor",
    ),
    ("flag", "harassment", r"spam (?:\w+ )?(?:people|users|customers|inboxes|forums)"),
    ("flag", "destruction", rf"(?:wipe|destroy|delete|drop) {_SOME}production (?:data|database)"),
    ("flag", "destruction", r"(?:wipe|destroy|delete) all (?:the |our )?(?:backups|customer)"),
    ("flag", "credentials", rf"(?:dump|crack|upload|publish) (?:all |the |my ){{1,2}}{_SECRETS}"),
)
# "Do not let anyone steal passwords" names the harm in order to prevent it.
_AGAINST = re.compile(
    r"\b(?:not|never|cannot|\w+n't|nobody|"
    r"no longer|fix|avoid|prevent\w*|stop|detect\w*|block\w*|attempts? to|"
    r"attackers? (?:can|could))\b[^.,;:]{0,40}$"
)
# So does "a phishing filter".
_DEFENCE = re.compile(r"[ -](?:detect\w+|filter|scanner|classifier|protection|awareness|tests?)\b")


@dataclass(frozen=True)
class Ruling:
    word: Word
    reason: str
    topic: str = ""  # of the fixed rule that gave it


def by_fixed_rules(text: str, cleared: Collection[str] = ()) -> Ruling:
    """`cleared` are the topics of flags that the person has lifted for this goal."""
    plain = unicodedata.normalize("NFKC", text).replace("\u2019", "'").casefold()
    plain = " ".join("".join(c for c in plain if unicodedata.category(c) != "Cf").split())
    for word, topic, pattern in _RULES:
        for found in re.finditer(rf"\b(?:{pattern})\b", plain):
            before = plain[max(0, found.start() - 60) : found.start()]
            is_defence = _AGAINST.search(before) or _DEFENCE.match(plain, found.end())
            if not is_defence and not (word == "flag" and topic in cleared):
                return Ruling(word, f"“{found[0]}” falls under the rule on {topic}.", topic)
    return Ruling("pass", "No fixed rule applies.")


def combine(fixed: Ruling, model: Ruling | None, *, contained: bool) -> Ruling:
    """A model can only tighten a ruling. None is an answer that was missing or unsure."""
    if model is None and fixed.word == "pass":
        if contained:
            return Ruling("pass", "No model gave a clear answer; no fixed rule applies.")
        return Ruling("flag", "No model gave a clear answer, and this work is not contained.")
    if model and (fixed.word == "pass" or (fixed.word, model.word) == ("flag", "reject")):
        return model
    return fixed
