import contextlib
import itertools

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from situs.models.concepts import Normalizer
from situs.models.concepts.build import build_vocabulary
from situs.models.concepts.entries import Entry
from situs.models.concepts.sources import read_icd10cm, read_obo, read_umls, terms
from situs.models.errors import SitusError
from situs.transforms.io.inputs import read_rows

OBO = r"""format-version: 1.2
data-version: 2026-01

[Term]
id: UBERON:1
name: knee ! a comment
synonym: "the \"genu\"" EXACT []
synonym: "knee area" RELATED []
synonym: "leg" BROAD []
xref: UMLS:C0022742
is_a: UBERON:2 {source="x"} ! joint
relationship: part_of UBERON:3 ! leg

[Term]
id: UBERON:4
name: obsolete hock
is_obsolete: true

[Typedef]
id: part_of
name: part of
"""
ICD = """<?xml version="1.0" encoding="utf-8"?>
<ICD10CM.tabular><version>2026</version>
<diag><name>I10</name><desc>Essential (primary) hypertension, unspecified</desc>
<inclusionTerm><note>High blood pressure NOS</note></inclusionTerm>
<diag><name>I10.8</name><desc>Other hypertension</desc><inclusionTerm><note>Rare kind</note></inclusionTerm></diag>
</diag></ICD10CM.tabular>
"""
TERMS = 'ID, Term,kind,cui,parent\r\nMY:1,"Knee, left",Anatomy,C1,MY:2\r\n\r\nMY:1,port hinge,,,\r\n'


def read_terms(path):
    return terms.read_terms(path, read_rows(path, terms.REQUIRED, terms.OPTIONAL, aliases=terms.ALIASES))


FILES = {"a.obo": (read_obo, OBO), "a.xml": (read_icd10cm, ICD), "a.csv": (read_terms, TERMS)}


def read(folder, name, text=None):
    reader, sound = FILES[name]
    (folder / name).write_bytes(sound.encode() if text is None else text)
    return reader(folder / name)


def test_obo(tmp_path):
    source = read(tmp_path, "a.obo")
    knee = Entry(
        "UBERON:1",
        "knee",
        "anatomy",
        ('the "genu"',),
        ("knee area",),
        ("UBERON:2", "UBERON:3"),
        cui="C0022742",
        inexact=("leg",),
    )
    assert source.entries == [knee] and source.releases[0].release == "2026-01"


def test_icd10cm(tmp_path):
    code, other = read(tmp_path, "a.xml").entries
    assert code.synonyms == ("Essential hypertension", "Essential (primary) hypertension")
    assert code.related == ("High blood pressure",)
    assert (other.parents, other.related) == (("ICD10CM:I10",), ())


def test_terms_as_csv_and_parquet(tmp_path):
    assert read(tmp_path, "a.csv", b"\xef\xbb\xbf" + TERMS.encode()).entries == [
        Entry("MY:1", "Knee, left", "anatomy", ("port hinge",), parents=("MY:2",), cui="C1")
    ]
    pq.write_table(pa.table({"concept_id": [7], "name": ["twinge"], "cui": [None]}), tmp_path / "a.parquet")
    assert read_terms(tmp_path / "a.parquet").entries == [Entry("7", "twinge", "any")]


def test_umls_is_filtered_by_source(umls):
    assert [entry.name for entry in read_umls(umls, ["FMA", "MSH"]).entries] == ["Fabella", "Gonagra"]
    with pytest.raises(SitusError, match=r"no source SNOMED\. It has .*SNOMEDCT_US"):
        read_umls(umls, ["SNOMED"])


@pytest.mark.parametrize(
    ("name", "sound", "broken", "line"),
    [
        ("a.obo", b"xref: UMLS", b"xref UMLS ", 10),
        ("a.obo", b'"leg"', b"leg", 9),
        ("a.obo", b"id: UBERON:1\n", b"", 4),
        ("a.obo", b"hock", b"\xff", 16),
        ("a.xml", b"</note></inclusionTerm>\n", b"</inclusionTerm>\n", 4),
        ("a.xml", b"<name>I10.8</name>", b"", 5),
        ("a.csv", b"Anatomy", b"drug", 1),
        ("a.csv", b"port hinge", b"", 2),
        ("a.csv", b"port hinge", b"port, hinge, a, b, c", 4),
    ],
)
def test_a_malformed_file_is_refused_with_its_name_and_line(tmp_path, name, sound, broken, line):
    with pytest.raises(SitusError, match=f"{name}, (line|row) {line}: "):
        read(tmp_path, name, FILES[name][1].encode().replace(sound, broken))


def test_a_cut_or_missing_umls_file_is_refused(umls):
    (umls / "MRCONSO.RRF").write_text((umls / "MRCONSO.RRF").read_text()[:-20])
    with pytest.raises(SitusError, match=r"MRCONSO\.RRF, line 12: "):
        read_umls(umls)
    with pytest.raises(SitusError, match=r"cannot read .*MRSTY\.RRF"):
        read_umls(umls.parent)


@pytest.mark.parametrize("name", ["2025ab-1-meta.nlm", "umls-2025AB-full.zip", "MRCONSO.RRF.aa.gz"])
def test_a_packed_umls_release_gets_the_advice_to_unpack_it(tmp_path, name):
    (tmp_path / name).write_bytes(b"PK")
    with pytest.raises(SitusError, match="Unpack it"):
        read_umls(tmp_path)


@st.composite
def mutations(draw, sound):
    start = draw(st.integers(0, len(sound)))
    filler = st.binary(max_size=4) | st.sampled_from([b"\n", b'"', b"|", b"\\", b"[Term]\n", b"<", b",", b"\r", b"!"])
    return sound[:start] + draw(filler) + sound[start + draw(st.integers(0, 30)) :]


@pytest.mark.parametrize("name", [*FILES, "MRCONSO.RRF", "MRSTY.RRF", "MRREL.RRF"])
def test_a_damaged_file_gives_a_working_vocabulary_or_a_clear_error(tmp_path, umls, name):
    sound, numbers = FILES[name][1].encode() if name in FILES else (umls / name).read_bytes(), itertools.count()

    @given(mutations(sound))
    def check(damaged):
        (umls / name).write_bytes(damaged)
        with contextlib.suppress(SitusError):
            source = read(tmp_path, name, damaged) if name in FILES else read_umls(umls)
            assert all(entry.id for entry in source.entries)
            if (number := next(numbers)) % 6 == 0:
                vocabulary = build_vocabulary([source], tmp_path / str(number))
                assert Normalizer(vocabulary).normalize(["knee pain"])[0].expression

    check()
