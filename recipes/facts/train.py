"""Train the scorers of the common variables: python -m recipes.facts.train DATA [--evaluate]

--evaluate writes nothing. It scores the development quarter, which it leaves out of training, with the scorers and
with the terms alone.
"""

import argparse
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from situs.models.events import GENERIC, load_procedures
from situs.models.events.cases import case_of
from situs.models.events.narrative import narrative_finder
from situs.models.events.recognition import Recognizer
from situs.models.extraction import Document
from situs.models.facts.features import MentionFeatures
from situs.models.facts.mentions import NO_SENTENCE, CaseTable, Mention
from situs.models.facts.reader import FactReader
from situs.models.facts.records import Case
from situs.models.facts.scorer import SCORER, Scorers
from situs.models.facts.variables import NO, Role, common_variables
from situs.models.learning.card import Card
from situs.models.learning.linear import Linear
from situs.models.learning.scores import Score, score_table
from situs.models.learning.storage import StoredModel
from situs.models.text.assertion.cues import denials
from situs.models.text.parsing import Parser
from situs.models.text.vectors import vectors_fingerprint

from .labelled import Labelled, real_notes, synthetic_notes


class Setting(NamedTuple):
    """scikit-learn's C, and the weights of a synthetic mention, of a true one, and of a false one in a real note."""

    c: float = 0.5
    synthetic: float = 3.0
    positive: float = 1.0
    real_negative: float = 1.0


SETTINGS = {"injury": Setting(c=0.1, synthetic=1.0, real_negative=3.0), "implant": Setting(positive=0.6)}
MARGIN = 2.0
"""In log odds: how far below its note's likeliest mention a mention in the evidence is still taken as true."""


def lay_out(notes: Sequence[Labelled]) -> list[Case]:
    """As a job would. A note that is taken for no operation is read as a generic one."""
    procedures, documents = load_procedures(), [Document.of(note.text) for note in notes]
    recognizer, finder = Recognizer(procedures), narrative_finder()
    drafts = [
        draft if draft.procedure else recognizer([Document.of(draft.document.text, procedure=GENERIC)], finder)[0]
        for draft in recognizer(documents, finder)
    ]
    return [case_of(draft, procedures[draft.procedure or GENERIC]) for draft in drafts]


def target(note: Labelled, mention: Mention, table: CaseTable) -> bool | None:
    """Whether a mention speaks of its variable, or None where the note's labels do not tell."""
    variable, role, value = mention.sense
    answer = table.answer[mention.sentence]
    start = table.table.sentences[mention.sentence].start
    end = table.table.sentences[mention.sentence if answer == NO_SENTENCE else answer].end
    if note.only and (note.only[0] != variable.name or end <= note.only[1][0] or note.only[1][1] <= start):
        return None
    if (labelled := note.values.get(variable.name)) is None:
        return False
    is_evidence = any(start < last and first < end for first, last in note.evidence.get(variable.name, ()))
    if variable.name == "laterality":
        return True if value == labelled else None if labelled == "both" else False
    if role == Role.CHOICE and value != labelled:
        # A local anesthetic beside a general one is real, though it is not the value. A deep suture is not the skin's.
        is_outranked = variable.values.index(value) > variable.values.index(labelled) and value != "suture"
        return (True if value == "adhesive" else None) if is_outranked else False
    if role == Role.SIGN and labelled == NO:
        return None if is_evidence else False
    if is_evidence:
        return True
    # A note often says more than once that there were no complications, and not each such sentence is labelled.
    is_denial = role == Role.AGAINST or answer != NO_SENTENCE or denials(table.table.sentences[mention.sentence].words)
    return False if labelled == NO and not (variable.name == "complications" and is_denial) else None


def fit(notes: Sequence[Labelled], cases: Sequence[Case]) -> dict[str, Linear]:
    table, scorers = CaseTable(cases), {}
    features = MentionFeatures(table)
    for name, mentions in FactReader({}).common_mentions(table, features).items():
        targets = [target(notes[mention.case], mention, table) for mention in mentions]
        labels, setting = np.array([bool(each) for each in targets]), SETTINGS.get(name, Setting())
        is_synthetic = np.array([bool(notes[mention.case].only) for mention in mentions])
        weights = np.where(is_synthetic, setting.synthetic, np.where(labels, 1, setting.real_negative))
        weights = weights * np.where(labels, setting.positive, 1) * [each is not None for each in targets]
        estimator = LogisticRegression(C=setting.c, solver="liblinear", random_state=0)
        rows, note = features({name: mentions})[name], np.array([mention.case for mention in mentions])
        if name == "injury":
            # In "the vein was torn and *repaired*", the plain word tells of the harm.
            is_hint = features.injuries.are_hints(mentions)
            weights[labels & is_hint & np.isin(note, note[labels & ~is_hint])] = 0
        # A sentence of evidence may hold several terms, of which one states the value. Learn again from the likely.
        odds = Linear.fit(estimator, rows, labels, weights=weights, least=2).log_odds(rows)
        best = np.full(len(notes), -np.inf)
        np.maximum.at(best, note[labels], odds[labels])
        weights[labels & (odds < best[note] - MARGIN)] = 0
        scorers[name] = Linear.fit(estimator, rows, labels, weights=weights, least=2)
    return scorers


def report(title: str, scorers: Scorers, notes: Sequence[Labelled], cases: Sequence[Case], parser: Parser) -> str:
    parses = parser(case.document.sentences[index].words for case in cases for index in case.parsed)
    readings = FactReader(scorers)(cases, parses)
    scores = {
        name: Score.of(
            {(note.id, each.facts[name].value) for note, each in zip(notes, readings) if name in each.facts},
            {(note.id, note.values[name]) for note in notes if name in note.values},
        )
        for name in common_variables()
    }
    return score_table(title, [*scores.items(), ("all", Score.total(scores.values()))])


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("--evaluate", action="store_true")
    args = arguments.parse_args()
    real, synthetic = real_notes(args.data), list(synthetic_notes())
    training = [*(note for note in real if not (args.evaluate and note.development)), *synthetic]
    scorers = fit(training, lay_out(training))
    if args.evaluate:
        tested, parser = [note for note in real if note.development], Parser()
        cases = lay_out(tested)
        print(report("Terms alone", {}, tested, cases, parser), report("With scorers", scorers, tested, cases, parser))
        return
    card = Card(trained_on={"notes": len(real), "synthetic": len(synthetic)}, word_vectors=vectors_fingerprint())
    arrays = dict(chain.from_iterable(scorer.to_arrays(name).items() for name, scorer in scorers.items()))
    StoredModel.of("facts", card, arrays).write(SCORER, overwrite=True)


if __name__ == "__main__":
    main()
