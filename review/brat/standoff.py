"""The lines of an .ann file: https://brat.nlplab.org/standoff.html"""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple, Self
from urllib.parse import quote, unquote

from ...models.errors import SitusError

_SPAN = re.compile(r"(\S+) ([0-9]{1,9} [0-9]{1,9}(?:;[0-9]{1,9} [0-9]{1,9})*)")
_LINE_OF_TEXT = re.compile(r"[^\n\r\t\v\f\x1c-\x1e\x85\u2028\u2029]+")
_DATABASE_AND_ID = re.compile(r"[^\s:]+:\S+")
_OWN_DATABASE = "Situs:"


class Entity(NamedTuple):
    """One in several fragments stands for all from its first to its last."""

    type: str
    start: int
    end: int


class Link(NamedTuple):
    """A relation, or an event, whose first argument is then its trigger. Each argument is a role and an entity's id."""

    type: str
    arguments: list[tuple[str, str]]


@dataclass
class Standoff:
    entities: dict[str, Entity] = field(default_factory=dict)
    links: dict[str, Link] = field(default_factory=dict)
    attributes: dict[str, dict[str, str]] = field(default_factory=dict)
    """By the id of what they are on. One without a value has an empty one."""
    references: dict[str, tuple[str, str]] = field(default_factory=dict)
    """A concept's id and name, by the id of its entity."""

    def add(self, entity: Entity, attributes: dict[str, str]) -> str:
        id_ = f"T{len(self.entities) + 1}"
        self.entities[id_], self.attributes[id_] = entity, attributes
        return id_

    def write(self, text: str) -> str:
        lines = []
        for id_, (type_, start, end) in self.entities.items():
            # A line of the file cannot hold a line break, so brat takes such a span in fragments.
            pieces = list(_LINE_OF_TEXT.finditer(text, start, end))
            offsets = ";".join(f"{piece.start()} {piece.end()}" for piece in pieces) or f"{start} {end}"
            lines.append(f"{id_}\t{type_} {offsets}\t{' '.join(piece[0] for piece in pieces)}")
        for id_, link in self.links.items():
            arguments = " ".join(f"{role}:{target}" for role, target in link.arguments)
            lines.append(f"{id_}\t{arguments}" if id_.startswith("E") else f"{id_}\t{link.type} {arguments}")
        attributes = (f"{name} {id_} {value}" for id_, own in self.attributes.items() for name, value in own.items())
        lines += (f"A{number}\t{line.rstrip()}" for number, line in enumerate(attributes, 1))
        for number, (id_, (concept, name)) in enumerate(self.references.items(), 1):
            lines.append(f"N{number}\tReference {id_} {_reference(concept)}\t{' '.join(name.split())}")
        return "".join(f"{line}\n" for line in lines)

    @classmethod
    def parse(cls, content: str, text: str, file: str) -> Self:
        """Notes and equivalences are passed over. Errors name the line, and never quote it."""
        standoff, uses, seen = cls(), [], Counter[str]()
        for number, line in enumerate(content.split("\n"), 1):
            if not line.strip() or line.startswith(("#", "*")):
                continue
            id_, body, rest = (*line.rstrip("\r").split("\t", 2), "", "")[:3]
            seen[id_] += 1
            try:
                if seen[id_] > 1:
                    raise ValueError("an earlier line has the same id")
                uses += [(number, used) for used in standoff._read(id_, body, rest, text)]
            except ValueError as error:
                raise SitusError(f"{file}, line {number}: {error}. Mend or remove the line.") from error
        for number, used in uses:
            if used not in standoff.entities and used not in standoff.links:
                raise SitusError(f"{file}, line {number}: it refers to an id that the file lacks. Mend the line.")
        return standoff

    def _read(self, id_: str, body: str, rest: str, text: str) -> list[str]:
        """Take in one line, and give the ids that it refers to."""
        match id_[:1], body.split():
            case "T", _ if span := _SPAN.fullmatch(body.strip()):
                self.entities[id_] = _entity(span[1], span[2], rest, text)
                return []
            case (("A" | "M"), [name, target, *value]):
                self.attributes.setdefault(target, {})[name] = " ".join(value)
                return [target]
            case "N", [_, target, concept]:
                self.references[target] = _concept_id(concept), rest
                return [target]
            case "R", [type_, first, second]:
                self.links[id_] = Link(type_, [_argument(first), _argument(second)])
            case "E", [trigger, *others]:
                self.links[id_] = Link(_argument(trigger)[0], [*map(_argument, (trigger, *others))])
            case _:
                raise ValueError("this is not brat's standoff format")
        return [target for _, target in self.links[id_].arguments]


def _entity(type_: str, offsets: str, written: str, text: str) -> Entity:
    fragments = [(int(start), int(end)) for start, end in map(str.split, offsets.split(";"))]
    if not all(start < end <= len(text) for start, end in fragments):
        raise ValueError("its offsets are no span of the text")
    if " ".join(text[start:end] for start, end in fragments).split() != written.split():
        raise ValueError("the .txt file has other words at its offsets, as after a change of line endings")
    return Entity(type_, min(start for start, _ in fragments), max(end for _, end in fragments))


def _reference(concept_id: str) -> str:
    """brat takes only a database's name, a colon and an id."""
    fits = _DATABASE_AND_ID.fullmatch(concept_id) and not concept_id.startswith(_OWN_DATABASE)
    return concept_id if fits else _OWN_DATABASE + quote(concept_id)


def _concept_id(reference: str) -> str:
    return unquote(reference.removeprefix(_OWN_DATABASE)) if reference.startswith(_OWN_DATABASE) else reference


def _argument(word: str) -> tuple[str, str]:
    role, _, target = word.partition(":")
    return role, target
