"""Features for whether a complaint is denied, only supposed, or someone else's."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Indices, totals
from ..learning.features import Features, among, combine
from ..learning.templates import Runs, Templates, count
from .batch import Spans
from .layout import MentionLayout

FLAGS = ("negated", "hypothetical", "other")

# m is the mention. "no", "if", "cause" and "who" are the nearest cues before it, and "later" a negator after it.
_NEGATED = Templates("""
m m.before m.after m.before_group m.after_group m.opener m.before_group+m.before2 m.after_group+m.after2
no no+no.length no.length no.words no.groups no.groups+no no.outline no+no.next no.next no.previous no.previous+no
no.disorders no.commas no.ands no.stops no.places no.links no.subjects no.verbs no.others no.others+no
no.others+no.stops+no.subjects no.next_group+no.others+no.stops asked+denied if+denied opening_group+denied
scope scope+no scope.kinds scope.any scope.any+no.stops+no.subjects scope.last scope.last_group+no.stops
scope.or+no.commas scope.early+no.commas later later+later.groups later.groups+later.next
m.lead m.lead_group+m.lead2 m.lead+no m.trail m.trail_group+no.ands+m.opener m.before_group+m.opener+m.after_group
m.lead_group+no.ands+no.commas later+later.others+later.stops later+later.previous+later.next_group
""")
_HYPOTHETICAL = Templates("""
m m.group m.before m.after m.before_group m.after_group m.opener m.before_group+m.before2 m.after_group+m.after2
m.before+asked m.opener+asked asked opening opening+second opening+asked opening_group+second_group+asked
if if+if.length if+if.groups if.groups if.outline if+if.subjects if+if.disorders if+asked if+if.next no.length
who who+asked who.group+asked who.group+who.groups who.group+who.next who.group+if next_who+asked
writer writer+asked writer+writers+asked cause+cause.length cause+cause.groups+asked sentences+asked
m.lead m.lead+asked m.lead_group+m.lead2+asked m.lead+m.lead2 m.trail m.trail_group+opening_group m.kind+opening_group
m.lead_group+if m.lead_group+if.group+m.opener m.opener+if.group
""")
_OTHER = Templates("""
m.opener m.before m.after who who.group who.group+who.length who.group+who.groups who+who.next who.group+who.next
who.group+who.previous who.group+who.subjects+who.stops who.group+next_who next_who next_who+who.length
earlier_who earlier_who+who.group earlier_who+who.group+next_who kin kin+who.group kin+earlier_who+who.group
kins+who.group+earlier_who kins+writers kins+kin+writer writer writer+asked asked+who.group+earlier_who opening
owners+asked sentences+asked kins+writers+sentences opening+writers owners+sentences kins writers+who.group+next_who
""")
# What may lie between a negator and a complaint. The first passes a denial on, and "no relief from" does not.
_SCOPE_KINDS = (
    "article quantifier quality color left right region degree of comma conjunction",
    "have feeling be",
    "helping",
    "contrast stop clause asking",
    "writer person pronoun",
    "locative directional my their",
)
_WINDOW = np.array([*range(-8, 0), *range(1, 6)])

Columns = dict[str, NDArray[Any]]


def features(layout: MentionLayout, mentions: Spans) -> dict[str, Features]:
    batch, first = layout.batch, mentions.first
    kin = batch.has("relative person their")
    writer = batch.has("writer my") & ~batch.has("relative")[layout.salient_after]
    people, negators = kin | writer | batch.has("anyone your"), layout.outside & batch.has("negator")
    negator = batch.previous(negators)[first]
    cues = {
        "no": negator,
        "later": batch.following(negators)[mentions.last],
        "if": batch.previous(batch.has("supposing modal asking"))[first],
        "cause": batch.previous(batch.has("causing"))[first],
        "who": batch.previous(people)[first],
    }
    columns = {
        **layout.describe("m", mentions),
        **layout.around_list("m", mentions),
        **_cues(layout, cues, mentions),
        **_scope(layout, negator, mentions),
        **_setting(layout, mentions, kin, writer),
        "denied": negators[negator],
        "next_who": batch.group[batch.following(people)[mentions.last]],
    }
    sentence = batch.sentence[first, None]
    window = np.clip(first[:, None] + _WINDOW, batch.begins[sentence] - 1, batch.stops[sentence])
    nearby = combine("nearby", layout.words[window], _WINDOW > 0) * ~batch.empty[window]
    return {
        "negated": _NEGATED(columns),
        "hypothetical": _HYPOTHETICAL(columns, layout.vectors(mentions.last), nearby),
        "other": _OTHER(columns),
    }


def _cues(layout: MentionLayout, cues: dict[str, Indices], mentions: Spans) -> Columns:
    """Each cue, its neighbours and the way from it to the mention. All are 0 where the sentence has no such cue."""
    places = np.array(list(cues.values()))
    after = layout.salient_after[places]
    columns = {
        "": layout.batch.stem[places],
        ".group": layout.batch.group[places],
        ".next": layout.words[after],
        ".next_group": layout.groups[after],
        ".previous": layout.groups[places - 1],
        **layout.gap("", places, np.where(places > mentions.last, mentions.last, mentions.first)),
    }
    columns = _unless(layout.batch.empty[places], columns)
    return {name + part: rows[row] for part, rows in columns.items() for row, name in enumerate(cues)}


def _scope(layout: MentionLayout, negator: Indices, mentions: Spans) -> Columns:
    batch, start, first = layout.batch, negator + 1, mentions.first
    members = [~layout.outside | batch.empty, *map(batch.has, _SCOPE_KINDS)]
    kinds = np.select(members, [0, *range(len(_SCOPE_KINDS))], len(_SCOPE_KINDS))
    latest = [batch.previous(kinds == kind)[first] > negator for kind in range(1, len(_SCOPE_KINDS) + 1)]
    last, alternative = batch.previous(kinds > 0)[first], batch.following(among(batch.stem, "or"))[mentions.last]
    columns = {
        "scope": Runs(kinds, (kinds > 0) & (kinds != np.roll(kinds, 1))).key(start, first, 4),
        "scope.kinds": combine("kinds", *latest),
        "scope.any": count(totals(batch.has("any")), start, first),
        "scope.last": batch.stem[last],
        "scope.last_group": batch.group[last],
        "scope.or": np.minimum(alternative - mentions.last, 5) * ~batch.empty[alternative],
        "scope.early": negator - batch.begins[batch.sentence[first]] < 2,
    }
    return _unless(batch.empty[negator], columns)


def _setting(layout: MentionLayout, mentions: Spans, kin: Flags, writer: Flags) -> Columns:
    """How the sentence opens, and whom it and its document speak of."""
    batch = layout.batch
    sentence = batch.sentence[mentions.first]
    begin, document = batch.begins[sentence], batch.owners[sentence]

    def in_sentence(flags: Flags) -> Flags:
        return np.bincount(batch.sentence[flags], minlength=len(batch.sentences))[sentence] > 0

    def in_document(flags: Flags) -> Indices:
        return np.minimum(np.bincount(batch.owners[batch.sentence[flags]], minlength=len(batch.documents)), 3)[document]

    earlier = np.maximum.accumulate(np.where(kin | writer, batch.places, 0))[begin - 1]
    same_document = (earlier > 0) & (batch.owners[batch.sentence[earlier]] == document)
    return {
        "asked": in_sentence(among(batch.stem, "?")),
        "opening": batch.stem[begin],
        "second": layout.words[begin + 1],
        "opening_group": layout.groups[begin],
        "second_group": layout.groups[begin + 1],
        "earlier_who": batch.group[earlier] * same_document,
        "kin": in_sentence(kin),
        "writer": in_sentence(writer),
        "kins": in_document(kin),
        "writers": in_document(writer),
        "owners": in_document(batch.has("my")),
        "sentences": np.minimum(np.bincount(batch.owners)[document], 4),
    }


def _unless(absent: Flags, columns: Columns) -> Columns:
    """The columns, 0 where absent and one higher elsewhere, so that absence is a value of its own."""
    table = np.array(list(columns.values()), np.uint32) + np.uint32(1)
    return dict(zip(columns, table * ~absent))
