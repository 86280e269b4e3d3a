"""Find the questions of a Selection, and count their complaints by part of the body."""

from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...models.arrays import Flags
from ...transforms.analysis.complaints import describe_complaints
from ...transforms.analysis.source import look_up
from ...transforms.io.runs import Run
from ..pages.selection import Selection
from .index import Found, Index, as_frame, has

AT = "at"
_OF_A_COMPLAINT = ("concept", "complaint", "wording", "region", "status", "part", "role")


class QuestionIndex(Index):
    """All of a Selection's fields about a complaint must hold of the same one."""

    fields = (*_OF_A_COMPLAINT, "cluster", "document", "words")

    def __init__(self, run: Run, analysis: Run) -> None:
        super().__init__(run, analysis)
        self.complaints = as_frame(self.each_part(self._read_complaints))
        self.concept_names: dict[str, str] = {}
        for id_, name in (("concept_id", "concept_name"), ("head_id", "head_name")):
            named = self.complaints.dropna(subset=id_).drop_duplicates(id_)
            self.concept_names |= zip(named[id_], named[name])
        sites, body = self._read_sites() if run.has("sites") else self._regions_as_sites()
        parents = body.loc[body["distance"] == 1]
        self.parents: dict[str, str | None] = dict.fromkeys(body["part"]) | dict(zip(parents["part"], parents["whole"]))
        """What each part is directly within. A region is within nothing."""
        places: pd.DataFrame = sites.merge(body, on="part").loc[:, ["complaint", "role", "whole"]].drop_duplicates()
        self._places = places.astype({"role": "category", "whole": "category"})

    def wholes(self, part: str | None) -> list[str]:
        """A part and all that it is within, outward."""
        return [part, *self.wholes(self.parents[part])] if part and part in self.parents else []

    def matching(self, selection: Selection) -> Flags:
        """The complaints that a selection's fields about a complaint hold of."""
        complaints, places = self.complaints, self._places
        wanted = has(complaints["concept_id"], selection.concept) & has(complaints["wording"], selection.wording)
        wanted &= has(complaints["region"], selection.region) & has(complaints["status"], selection.status)
        if selection.complaint is not None:
            wanted &= has(complaints["concept_id"], selection.complaint) | has(
                complaints["head_id"], selection.complaint
            )
        if selection.part is not None or selection.role is not None:
            placed = has(places["whole"], selection.part) & has(places["role"], selection.role or AT)
            wanted &= np.isin(np.arange(len(complaints)), places["complaint"].to_numpy()[placed])
        return wanted

    def counted(self, selection: Selection, found: Found) -> Flags:
        """Those of them that are in the questions found."""
        return self.matching(selection) & found.wanted[self.complaints["document"].to_numpy()]

    def wordings(self) -> dict[str, str]:
        """For each way that a complaint is written, the concept that it most often has."""
        coded = self.complaints.dropna(subset="head_id")
        counts = Counter(zip(coded["wording"].tolist(), coded["head_id"].tolist()))
        return dict(pair for pair, _ in reversed(counts.most_common()))

    def by_part(self, selection: Selection) -> dict[str, int]:
        """How many of the selection's complaints each part has, with all the parts within it."""
        anywhere, places = selection.where(part=None, role=None), self._places
        counted = self.counted(anywhere, self.find(anywhere))[places["complaint"].to_numpy()]
        counts = places.loc[counted & has(places["role"], selection.role or AT), "whole"].value_counts()
        return dict.fromkeys(self.parents, 0) | counts.to_dict()

    def by_concept(self, selection: Selection) -> list[tuple[str | None, int, int]]:
        """Each concept with its complaints and their questions, the commonest first."""
        own = self.complaints.loc[self.counted(selection, self.find(selection))]
        counts = own.groupby("concept_id", dropna=False, observed=True)["document"].agg(["size", "nunique"])
        rows = [(id_ if isinstance(id_, str) else None, *numbers) for id_, *numbers in counts.itertuples()]
        return sorted(rows, key=lambda row: (-row[1], self.concept_names.get(row[0] or "", "")))

    def _narrow(self, found: Found, selection: Selection) -> None:
        if selection.fields().keys() & set(_OF_A_COMPLAINT):
            found.keep(self.complaints, self.matching(selection))

    def _read_complaints(self, part: int) -> pa.Table:
        """They are in the order of `phrases`. A head is the mention, without its sites."""
        described, phrases = describe_complaints(part, self.source), self.source.read("phrases", part, "mention_id")
        heads = look_up(self.source.read("mentions", part), "mention_id", phrases["mention_id"])
        columns = {
            **{name: described[name] for name in ("question_id", "concept_id", "concept_name", "region", "status")},
            **{
                f"head_{name}": pc.coalesce(heads[f"concept_{name}"], heads[f"broader_{name}"])
                for name in ("id", "name")
            },
            **{name: heads[name] for name in ("start", "end")},
            "wording": pc.utf8_lower(heads["text"]),
        }
        return self.numbered(part, pa.table(columns))

    def _read_sites(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        sites = self.run.read("sites", ["phrase_id", "role", "body_part", "region"])
        columns = {
            "complaint": pc.index_in(sites["phrase_id"], self.run.read("phrases", ["phrase_id"])["phrase_id"]),
            "role": sites["role"],
            "part": pc.coalesce(sites["body_part"], sites["region"]),
        }
        return pa.table(columns).to_pandas(), self.run.read("body_parts").to_pandas()

    def _regions_as_sites(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """A run that is older than `sites` knows only each complaint's region."""
        regions = self.complaints["region"].dropna().astype(str)
        names = sorted(set(regions))
        sites = pd.DataFrame({"complaint": regions.index, "role": AT, "part": regions})
        return sites, pd.DataFrame({"part": names, "whole": names, "distance": 0}).astype({"part": str, "whole": str})
