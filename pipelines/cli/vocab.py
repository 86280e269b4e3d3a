"""The `vocab` commands."""

from dataclasses import dataclass
from pathlib import Path

from ...models.errors import SitusError
from ..options import Command, local_path, option, repeated, required, several, switch

METHODS = (
    "default", "tfidf_pref", "tfidf_all", "exact", "approximate", "left_trunc", "right_trunc", "words", "norm_words",
    "norm_str", "vote",
)  # fmt: skip
"""Those of `situs.models.concepts`, which takes too long to import for --help."""


@dataclass(kw_only=True)
class Build(Command):
    """Build a vocabulary from a UMLS release, OBO files, ICD-10-CM or your own terms.

    If several sources have a concept, its id comes from the first of: your terms, UMLS, the OBO files in the order
    given, ICD-10-CM, the default vocabulary.
    """

    output: Path = required("DIR", "a new folder to write", type=local_path)
    umls: Path | None = option("DIR", "a UMLS release: MRCONSO.RRF, MRSTY.RRF and optionally MRREL.RRF", type=Path)
    umls_sources: list[str] = several("SAB", "use only these UMLS sources, such as SNOMEDCT_US MSH (default: all)")
    obo: list[Path] = repeated("FILE", "an ontology in OBO format", type=Path)
    icd10cm: Path | None = option("FILE", "ICD-10-CM's tabular XML", type=Path)
    terms: list[Path] = repeated("FILE", "a table with id, term, and optionally kind, cui and parent", type=Path)
    encoding: str = option("NAME", "the encoding of --terms (default: utf-8)", "utf-8")
    with_default: bool = switch("add the shipped HPO, Mondo, Uberon and ICD-10-CM")
    snomed_expressions: bool = switch("write expressions with SNOMED CT ids only; --umls must include SNOMED CT")

    def unused_modules(self) -> tuple[str, ...]:
        return ("pandas",)

    def execute(self) -> None:
        from ...models.concepts import Vocabulary
        from ...models.concepts.build import build_vocabulary, check_free
        from ...models.concepts.sources import read_icd10cm, read_obo, read_umls, terms
        from ...transforms.io.inputs import read_rows

        if not (self.umls or self.obo or self.icd10cm or self.terms or self.with_default):
            raise SitusError("no source is named. Give --umls, --obo, --icd10cm or --terms.")
        if self.umls_sources and not self.umls:
            raise SitusError("--umls-sources filters a UMLS release. Give its folder with --umls.")
        check_free(self.output)
        # The small files are read first, so that a mistake in one does not wait for UMLS.
        tables = {
            path: read_rows(path, terms.REQUIRED, terms.OPTIONAL, aliases=terms.ALIASES, encoding=self.encoding)
            for path in self.terms
        }
        sources = [*(terms.read_terms(path, rows) for path, rows in tables.items()), *map(read_obo, self.obo)]
        if self.icd10cm:
            sources.append(read_icd10cm(self.icd10cm))
        if self.umls:
            sources.insert(len(tables), read_umls(self.umls, self.umls_sources))
        base = Vocabulary.open() if self.with_default else None
        vocabulary = build_vocabulary(sources, self.output, base=base, snomed_expressions=self.snomed_expressions)
        names = ", ".join(f"{source.name} {source.release}".strip() for source in vocabulary.sources)
        print(f"{vocabulary.size:,} concepts from {names}. Use them with --vocabulary {self.output}")
