"""Values near a given one and of its type, and values that a type hint suggests."""

import ast
import math
import random
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import deepcopy

from corpus.behaviour.calls import is_opaque

_NUMBERS = (0, 0, 1, 1, -1, 2, 3, 5, 7, 10, 11, 12, 60, 99, 100, 255, 999, 1000, 1024)
_FRACTIONS = (0.5, -0.5, 0.05, 0.001, -0.001, 0.95, 0.999, 0.49)
_PIECES = (
    *(" ", " ", "  ", "\n", "\n", "\r\n", "\r", "\t", "\\", "0", "1", "00", "a", "A", "Z", "ab"),
    *"-+.,:;_/'\"()[]{}<>%#&|*=@$`?!",
    *("é", "É", "ß", "中", "\u00a0", "\u0663", "e\u0301"),
)
_TEXTS = ("", "a", "abc", "Hello World", " a b ", "a,b", "12", "-1.5", "a\nb\n")
_WORD = re.compile(r"\w+|\s+|.", re.DOTALL)
_LONGEST_TEXT, _MOST_ITEMS, _LARGEST = 4000, 60, 10**120
_LISTS = ("list", "sequence", "mutablesequence", "iterable", "collection")


def constant(value: object) -> ast.expr:
    return ast.parse(repr(value), mode="eval").body


def number_in(node: ast.expr) -> int | float | None:
    match node:
        case ast.Constant(int() | float() as value) if not isinstance(value, bool):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as value)):
            return -value
    return None


def type_of(node: ast.expr) -> str:
    if (number := number_in(node)) is not None:
        return type(number).__name__
    if isinstance(node, ast.Call):
        return ast.unparse(node.func)
    return type(node.value if isinstance(node, ast.Constant) else node).__name__


class Values:
    """`constants` stand in the changed code, `moved` on one side only, and `texts` in calls."""

    def __init__(
        self,
        chance: random.Random,
        constants: Iterable[object],
        moved: Sequence[object],
        texts: Iterable[str],
    ) -> None:
        self._chance, constants = chance, [*constants, *list(moved) * 4]
        self._moved = [one for one in moved if isinstance(one, str) and one]
        self._numbers = [c for c in constants if isinstance(c, int | float) and abs(c) < _LARGEST]
        words = [c for c in constants if isinstance(c, str) and c]
        self._pieces = [one for text in words for one in (text[:40], *_WORD.findall(text)[:3])]
        self._pieces += {one: 0 for text in words for one in re.findall(r"\w+|\S", text[:300])}
        self._vocabulary = {one for one in self._pieces if one.strip()}
        self._texts = [text for text in texts if text]

    def near(self, node: ast.expr) -> ast.expr:
        """It may change `node` itself. A variable, a lambda and None stay as they are."""
        if (number := number_in(node)) is not None:
            return constant(self._number(number))
        match node:
            case ast.Constant(bool(value)):
                return constant(not value)
            case ast.Constant(str(value)):
                return ast.Constant(self._text(value)[:_LONGEST_TEXT])
            case ast.Constant(bytes(value)):
                text = self._text(value.decode("latin-1"))[:_LONGEST_TEXT]
                return ast.Constant(text.encode("latin-1", "replace"))
            case ast.List(items) | ast.Tuple(items):
                node.elts = self._items(items)
            case ast.Dict(keys, values) if all(keys):
                pairs = [ast.Tuple([k, v]) for k, v in zip(keys, values, strict=True) if k]
                self._pairs(node, pairs)
            case ast.Call(args=args, keywords=named) if (args or named) and not is_opaque(node):
                place = self._chance.randrange(len(args) + len(named))
                if place < len(args):
                    args[place] = self.near(args[place])
                else:
                    named[place - len(args)].value = self.near(named[place - len(args)].value)
        return node

    def replace_everywhere(self, texts: list[ast.Constant]) -> None:
        """The same edit in each, for texts that belong together, like a pattern and its subject."""
        words = [set(_WORD.findall(str(one.value))) for one in texts]
        if shared := sorted(
            word for word in set.union(*words) if sum(word in w for w in words) > 1
        ):
            old, new = self._chance.choice(shared), self._piece()
            for one in texts:
                one.value = str(one.value).replace(old, new)[:_LONGEST_TEXT]

    def of_type(self, hint: ast.expr | None) -> ast.expr | None:
        """None if the hint names no plain type."""
        pick = self._chance.choice
        match hint:
            case ast.Constant(None):
                return hint
            case ast.Constant(str(text)):
                with suppress(SyntaxError, ValueError):
                    return self.of_type(ast.parse(text, mode="eval").body)
            case ast.BinOp(left, ast.BitOr(), right):
                return self.of_type(pick([left, right]))
            case ast.Name(name) | ast.Attribute(attr=name):
                return self._of_name(name.lower(), [])
            case ast.Subscript(ast.Name(name) | ast.Attribute(attr=name), inner):
                parts = inner.elts if isinstance(inner, ast.Tuple) else [inner]
                return self._of_name(name.lower(), parts) if parts else None
        return None

    def _of_name(self, name: str, parts: list[ast.expr]) -> ast.expr | None:
        pick, chance = self._chance.choice, self._chance
        plain = {"int": 1, "float": 1.0, "bool": chance.random() < 0.5, "bytes": b"ab"}
        if name in plain or name == "str":
            return self.near(constant(plain.get(name, pick(_TEXTS))))
        if name in ("optional", "union") and parts:
            return self.of_type(pick([*parts, *[ast.Constant(None)] * (name == "optional")]))
        if name == "literal" and parts:
            return deepcopy(pick(parts))
        hints = [one for one in parts if not isinstance(one, ast.Constant)] or [ast.Name("int")]
        rows = [[self.of_type(one) for one in hints] for _ in range(chance.randrange(5))]
        full = [[cell for cell in row if cell] for row in rows if all(row)]
        if name in (*_LISTS, "set"):
            items = ast.List([row[0] for row in full])
            return ast.Call(ast.Name("set"), [items], []) if name == "set" else items
        if name == "tuple":
            is_open = len(hints) != len(parts)
            return ast.Tuple([row[0] for row in full] if is_open else full[0]) if full else None
        if name in ("dict", "mapping"):
            return ast.Dict([row[0] for row in full], [row[-1] for row in full])
        return None

    def _number(self, value: int | float) -> int | float:
        pick, chance = self._chance.choice, self._chance
        known = pick(self._numbers if self._numbers and chance.random() < 0.7 else _NUMBERS)
        other = pick(self._numbers or _NUMBERS)
        step = pick((0, 0, 1, -1) if isinstance(value, int) else (0, 0, 1, -1, *_FRACTIONS))
        scale = 10 ** chance.randrange(len(f"{abs(value):.0f}") + 2) if abs(value) < _LARGEST else 1
        new = pick(
            [
                *(0, -value, value + 1, value - 1, value + step, value * 2, value / 2, value * 10),
                *(known + step, known + step, -known, known * other + step, value + known),
                *(known * chance.randint(1, 12) + step, known * chance.uniform(0, 3)),
                *(
                    scale + step,
                    scale * chance.uniform(0, 1),
                    scale * 0.9996,
                    chance.randint(-3, 9),
                ),
            ]
            if abs(value) < _LARGEST
            else [0]
        )
        if isinstance(value, int):
            return round(new)
        return float(f"{new:.7g}") if math.isfinite(new) else 0.0

    def _piece(self) -> str:
        sources = self._moved, self._pieces, self._pieces, _PIECES, _PIECES
        return self._chance.choice(self._chance.choice([one for one in sources if one]))

    def _text(self, text: str) -> str:
        pick, chance, piece = self._chance.choice, self._chance, self._piece()
        words, other = _WORD.findall(text), _WORD.findall(pick(self._texts or _TEXTS))
        start = chance.randint(0, len(words))
        end = start + pick((1, 1, 1, 2, 3, 6))
        head, part, tail = ("".join(w) for w in (words[:start], words[start:end], words[end:]))
        lent = "".join(other[(at := chance.randint(0, len(other))) : at + pick((1, 1, 3, 6, 99))])
        digits = [n for n, word in enumerate(words) if word.isdecimal() and len(word) < 30]
        if digits and chance.random() < 0.25:
            place = pick(digits)
            words[place] = str(self._number(int(words[place])))
            return "".join(words)
        known = [n for n, word in enumerate(words) if word in self._vocabulary]
        if known and chance.random() < 0.2:  # the code knows this word, so it may know its like
            words[pick(known)] = (
                pick(self._moved) if self._moved and chance.random() < 0.5 else piece
            )
            return "".join(words)
        cut = chance.randint(0, len(text))
        if chance.random() < 0.12:
            return text[:cut] + piece + text[cut + 1 :]
        return pick(
            [
                *(head + tail, head + part * 2 + tail, head + part.swapcase() + tail),
                *(head + piece + tail, head + piece + part + tail, text[:cut] + piece + text[cut:]),
                *(head + lent + tail, head + lent + part + tail, head + f" {piece} " + part + tail),
                *(piece + text, text + piece, piece + text + piece, text[:cut] + text[cut + 1 :]),
                *(text.replace(part or " ", piece), text + pick(" \n") + "".join(other)),
                pick(["", "", piece, text.upper(), text.lower(), text.title(), text * 2]),
                pick([head, part + tail, piece, piece * 2]),
            ]
        )

    def _items(self, items: list[ast.expr]) -> list[ast.expr]:
        chance = self._chance
        if not items:
            return [constant(chance.choice((0, 1, "a")))] * chance.randint(1, 2)
        place, other = chance.randrange(len(items)), chance.randrange(len(items))
        copy = deepcopy(items[other])
        match chance.randrange(14):
            case 0:
                return chance.choice([[], items[:1], items[:place]])
            case 1:
                del items[place]
            case 2:
                items.insert(place, copy)
            case 3:
                items[place] = copy
            case 4:
                items.insert(chance.choice((place, len(items))), self.near(copy))
            case 5:
                return chance.choice([items[::-1], chance.sample(items, len(items))])
            case _:
                items[place] = self.near(items[place])
        return items[:_MOST_ITEMS]

    def _pairs(self, node: ast.Dict, pairs: list[ast.Tuple]) -> None:
        chance = self._chance
        if pairs and chance.random() < 0.7:
            pair = chance.choice(pairs)
            if chance.random() < 0.3:
                pairs.append(pair := deepcopy(pair))
            side = 0 if pair is pairs[-1] and chance.random() < 0.5 else chance.choice((0, 1, 1))
            pair.elts[side] = self.near(pair.elts[side])
        else:
            pairs = chance.sample(pairs, chance.randint(0, len(pairs)))
        node.keys, node.values = [p.elts[0] for p in pairs], [p.elts[1] for p in pairs]
