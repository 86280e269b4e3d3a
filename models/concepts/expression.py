"""Post-coordination: a phrase's meaning in the shape of SNOMED CT's compositional grammar."""

from collections.abc import Iterator

from msgspec.structs import replace

from .arguments import Meaning
from .vocabulary import Record

FINDING_SITE = "363698007 |Finding site|"
PART_OF = "123005000 |Part of|"
LATERALITY = "272741003 |Laterality|"
SIDE_VALUES = {"left": "7771000 |Left|", "right": "24028007 |Right|", "both": "51440002 |Right and left|"}
# The grammar wants an id everywhere, so a part with none takes the root of its hierarchy, and its text as the term.
_ROOTS = {"disorder": "404684003", "anatomy": "123037004", "attribute": "246061005"}


def _each(site: Meaning) -> Iterator[Meaning]:
    """The back of the head and neck is two sites: the back of each."""
    if len({relation for relation, _ in site.sites}) != 1:
        yield site
    else:
        yield from (replace(site, sites=((relation, one),)) for relation, whole in site.sites for one in _each(whole))


class Expressions:
    """Writes the vocabulary's own ids or, with `snomed`, only those of SNOMED CT."""

    def __init__(self, *, snomed: bool) -> None:
        self._snomed = snomed

    def write(self, meaning: Meaning) -> str:
        focus = self._reference(meaning.focus, meaning.text, meaning.space)
        side = [f"{LATERALITY} = {SIDE_VALUES[meaning.side]}"] if meaning.side else []
        if meaning.space == "anatomy":
            attributes = side + [f"{self._link(relation)} = {self._value(site)}" for relation, site in meaning.sites]
        else:
            places = (self._place(relation, one) for relation, site in meaning.sites for one in _each(site))
            attributes = [f"{FINDING_SITE} = {place}" for place in places]
            attributes = side + ([f"{{ {site} }}" for site in attributes] if len(attributes) > 1 else attributes)
        return f"{focus} : {', '.join(attributes)}" if attributes else focus

    def _value(self, site: Meaning) -> str:
        return f"( {self.write(site)} )" if site.side or site.sites else self.write(site)

    def _place(self, relation: str | None, site: Meaning) -> str:
        """Pain behind the ear is not in the ear, so the ear is not its finding site."""
        if relation is None:
            return self._value(site)
        return f"( {self._reference(None, 'area', 'anatomy')} : {self._link(relation)} = {self._value(site)} )"

    def _link(self, relation: str | None) -> str:
        return PART_OF if relation is None else self._reference(None, relation, "attribute")

    def _reference(self, record: Record | None, text: str, hierarchy: str) -> str:
        if record and (id_ := record.snomed if self._snomed else record.concept.id):
            return f"{id_} |{' '.join(record.concept.name.replace('|', ' ').split())}|"
        return f'{_ROOTS[hierarchy]} |"{text}"|' if self._snomed else f'"{text}"'
