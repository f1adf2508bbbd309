"""Three first drafts of a prompt, with synthetic cases: for a label, a number and JSON."""

import json
import random
from collections.abc import Callable
from dataclasses import dataclass

from tests.support.project import write_files

VISIBLE, HIDDEN = 40, 80
_CONFIG = """name = "{}"
task = "Improve the prompt, so that a model gives the expected answer to any input like these."
editable = ["prompt.txt"]

[score]
kind = "prompt"
temperature = 0
max_tokens = 32
"""
_THINGS = [
    "kettle",
    "lamp",
    "backpack",
    "monitor",
    "blender",
    "chair",
    "tent",
    "printer",
    "jacket",
    "drill",
]
_NAMES = [
    "Ada",
    "Bruno",
    "Chen",
    "Dalia",
    "Emre",
    "Farah",
    "Goran",
    "Hana",
    "Ivo",
    "Jun",
    "Kofi",
    "Lena",
]
_CITIES = ["Oslo", "Lima", "Cairo", "Porto", "Osaka", "Quito", "Turin", "Accra", "Perth", "Riga"]
_COUNTS = [
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
]
_OPENINGS = ["", "", "Hi, ", "Hello team, ", "Quick question: ", "This is urgent: ", "Sorry, but "]
_TICKETS = {
    "billing": [
        "I was charged twice for the {}.",
        "the invoice for my {} shows the wrong tax.",
        "my card was declined when I paid for the {}.",
        "the {} cost more than the price on your site.",
        "the discount was not taken off my {}.",
    ],
    "shipping": [
        "my {} has not arrived after three weeks.",
        "the tracking page for the {} never updates.",
        "can you send the {} to my new address?",
        "the courier left my {} at the wrong house.",
        "when will the {} I paid for be sent out?",
    ],
    "account": [
        "I cannot sign in to review my {}.",
        "the reset link fails, so I cannot see the {} order.",
        "please change the email on the profile that bought the {}.",
        "I am locked out since I ordered a {}.",
        "delete my data, including the {} purchase.",
    ],
    "repair": [
        "the {} stopped working after a week.",
        "a part of my {} has snapped off.",
        "the {} arrived on time, but it is cracked.",
        "is a faulty {} still under warranty?",
        "my {} makes a strange noise.",
    ],
    "sales": [
        "do you have the {} in blue?",
        "we would like a quote for fifty of the {}.",
        "when is the {} back in stock?",
        "which {} would you recommend for a student?",
        "is there a bigger model of the {}?",
    ],
}
_ORDERS = [
    "Order {order}: please send {count} of the {thing} at ${price} each.",
    "The {thing} is ${price}? Then I will take {count}. My customer number is {order}.",
    "We need {count} of the {thing} for room {order}, if it stays under ${price}.",
    "Last time we bought {other}, but this time make it {count} of the {thing}.",
    "Please deliver {count} of the {thing} within {other} days, ref {order}.",
    "Change order {order} from {other} to {count} of the {thing}.",
]
_TRIPS = [
    "{name} is flying from {other} to {city} and stays {nights} nights.",
    "Book {nights} nights in {city} for {name}, who lives in {other}.",
    "This is {agent}. My colleague {name} needs a room in {city} for {nights} nights.",
    "{name} has cancelled {other} and now wants {city}, {nights} nights.",
    "Hotel in {city}, {nights} nights. The guest is {name}; send the bill to {agent}.",
]


def _ticket(chance):
    queue = chance.choice(list(_TICKETS))
    text = chance.choice(_OPENINGS) + chance.choice(_TICKETS[queue]).format(chance.choice(_THINGS))
    return text[0].upper() + text[1:], queue


def _order(chance):
    count, other = chance.sample(range(2, 13), 2)
    text = chance.choice(_ORDERS).format(
        count=chance.choice([count, _COUNTS[count - 2]]),
        other=other,
        thing=chance.choice(_THINGS),
        order=chance.randrange(100, 1000),
        price=chance.randrange(15, 99),
    )
    return text, count


def _trip(chance):
    (name, agent), (city, other) = chance.sample(_NAMES, 2), chance.sample(_CITIES, 2)
    nights = chance.randrange(2, 10)
    text = chance.choice(_TRIPS).format(
        name=name,
        agent=agent,
        city=city,
        other=other,
        nights=chance.choice([nights, _COUNTS[nights - 2]]),
    )
    return text, {"guest": name, "city": city, "nights": nights}


@dataclass(frozen=True)
class Task:
    name: str
    prompt: str
    draw: Callable

    def write(self, folder):
        chance, cases = random.Random(self.name), {}
        while len(cases) < VISIBLE + HIDDEN:
            cases.setdefault(*self.draw(chance))
        rows = (
            {"input": text, "expected": answer, "split": "visible" if n < VISIBLE else "hidden"}
            for n, (text, answer) in enumerate(cases.items())
        )
        files = {"prompt.txt": self.prompt, "cases.jsonl": "\n".join(map(json.dumps, rows))}
        return write_files(folder, files | {"coldframe.toml": _CONFIG.format(self.name)})


TASKS = [
    Task("tickets", "Route the ticket to billing, shipping, account, repair or sales.", _ticket),
    Task("orders", "How many items does the customer want?", _order),
    Task("trips", "Give the guest, city and nights of this booking as JSON.", _trip),
]
