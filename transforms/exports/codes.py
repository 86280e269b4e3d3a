"""The codes under which another system may know what Situs found."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

from ...models.concepts import Vocabulary
from ...models.events import GENERIC

SITUS, SNOMED, UMLS = "SITUS", "SNOMED", "UMLS"
_OPERATIONS = {"appendectomy": "80146002", "cholecystectomy": "38102005"}


class Code(NamedTuple):
    """`system` is the prefix of a concept id."""

    system: str
    code: str
    name: str | None = None


def operation_name(note: Mapping[str, Any]) -> str:
    return note["operation"] or ("unnamed operation" if note["procedure"] == GENERIC else note["procedure"])


def procedure_codes(procedure: str) -> list[Code]:
    standard = [Code(SNOMED, _OPERATIONS[procedure])] if procedure in _OPERATIONS else []
    return [*standard, Code(SITUS, procedure)]


def step_code(procedure: str, step: str, name: str | None = None) -> Code:
    """Two procedures may give their steps the same ids."""
    return Code(SITUS, f"{procedure}/{step}", name)


def finding_code(finding: str) -> Code:
    return Code(SITUS, f"finding/{finding}")


def fact_code(variable: str, value: str | None = None) -> Code:
    """Of a variable, or of one of its choices."""
    return Code(SITUS, f"fact/{variable}/{value}" if value else f"fact/{variable}")


@dataclass(frozen=True)
class Crosswalk:
    """SNOMED CT's id for each CUI that has one. It is licensed, so only a vocabulary built from UMLS has any."""

    snomed: Mapping[str, str] = field(default_factory=dict)
    fingerprint: str | None = None

    @classmethod
    def of(cls, folder: Path) -> Self:
        vocabulary = Vocabulary.open(folder)
        return cls({cui: snomed for _, cui, snomed in vocabulary.codes() if cui and snomed}, vocabulary.fingerprint)

    def codes(self, row: Mapping[str, Any]) -> list[Code]:
        """For a row of `mentions` or `phrases`: its concept or its broader one, the most widely known first."""
        kind = "concept" if row["concept_id"] else "broader"
        if not row[f"{kind}_id"]:
            return []
        system, _, code = row[f"{kind}_id"].rpartition(":")
        cui = code if system == UMLS else row["cui"]
        found = [Code(SNOMED, self.snomed[cui])] if cui in self.snomed else []
        found.append(Code(system or SITUS, code, row[f"{kind}_name"]))
        return [*found, Code(UMLS, cui)] if cui and system != UMLS else found
