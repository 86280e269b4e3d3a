"""Whether corrections come out, and what they cost other documents.

    python -m benchmarks.corrections DATA events|relations

DATA holds corpora/ and labels/. The starter has learned from all four folds, so a model is trained on two of them. Its
mistakes in a third are labelled, and nothing else, which is the hardest case for the rest. Both models are then scored
on the fourth. Each fold takes each of the last two parts once.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pyarrow.parquet as pq

from recipes.relations.label_sets import MESSAGES, RELATIONS, read_label_sets, read_texts
from situs.models import events
from situs.models.events.evaluation import Evaluation
from situs.models.labels.note_files import read_notes
from situs.models.labels.records import EventLabel, LabelledNote, LabelledQuestion, LabelledWord
from situs.models.learning.storage import StoredModel
from situs.models.spatial import SpatialExtractor, training
from situs.models.spatial.evaluation import Evaluation as RelationScores
from situs.models.spatial.model import Model
from situs.models.spatial.status import STATUSES
from situs.models.text.parsing import Parser
from situs.pipelines.training.recall import Recall, recall_of_notes, recall_of_questions

RECIPES = Path(__file__).parents[1] / "recipes"


class Events:
    def __init__(self, data: Path) -> None:
        own, self.parser = RECIPES / "events", Parser()
        test_notes = set((own / "test_notes.txt").read_text().split())
        corpus = pq.read_table(data / "corpora/notes.parquet").to_pylist()
        texts = {row["note_id"]: row["text"] for row in corpus if row["note_id"] not in test_notes}
        self.labelled = read_notes(data / "labels", lambda _: texts)
        paths = own / "labels", own / "labels/sentence_steps.parquet"
        self.extra = [note for path in paths for note in read_notes(path, lambda _: texts)]
        self.before, self.after = Evaluation(), Evaluation()
        self.scores = dict.fromkeys(("type", "step", "negated"), (self.before, self.after))

    def train(self, notes: Sequence[LabelledNote]) -> StoredModel:
        return events.train(notes, parser=self.parser)

    def trial(self, base: StoredModel, corrected: Sequence[LabelledNote], others: Sequence[LabelledNote]) -> Recall:
        before = events.EventExtractor(base, parser=self.parser)
        mistakes = [self._mistakes(before, note) for note in corrected]
        after = events.EventExtractor(events.adapt(base, mistakes, parser=self.parser), parser=self.parser)
        self.before.test(before, others)
        self.after.test(after, others)
        return recall_of_notes(after, mistakes)

    def _mistakes(self, extractor: events.EventExtractor, note: LabelledNote) -> LabelledNote:
        found = extractor(replace(note.document, procedure=note.procedure)).events
        labelled = {offset for word in note.words for offset in (word.start, word.end)}
        false = [each for each in found if labelled.isdisjoint((each.start, each.end))]
        right = {(each.start, EventLabel(each.event_type, each.steps, each.negated).meaning) for each in found}
        words = [word for word in note.words if (word.start, word.label.meaning) not in right]
        words += [LabelledWord(each.start, each.end, EventLabel("NOT_EVENT")) for each in false]
        return replace(note, words=sorted(words, key=lambda word: word.start), complete=False)


class Relations:
    def __init__(self, data: Path) -> None:
        label_sets, self.parser = read_label_sets(data, read_texts(data)), Parser()
        self.labelled, self.extra = label_sets[RELATIONS], label_sets["synthetic sentences"]
        # Half of the labelled messages train. The others score complaints and their status.
        ids = {each.id for each in self.labelled}
        messages = [each for each in label_sets[MESSAGES] if each.id not in ids]
        self.extra, self._unseen = [*self.extra, *messages[::2]], messages[1::2]
        self._lexicon = Model.read().lexicon
        self._of_sentences, self._of_messages = ([RelationScores(), RelationScores()] for _ in range(2))
        self.scores = dict.fromkeys(
            ("disorder", "anatomy", "triple", "negated"), tuple(each.raw for each in self._of_sentences)
        )
        self.scores |= dict.fromkeys(("complaint", *STATUSES), tuple(each.raw for each in self._of_messages))

    def train(self, questions: Sequence[LabelledQuestion]) -> Model:
        return training.train(questions, self._lexicon, self.parser)

    def trial(self, base: Model, corrected: Sequence[LabelledQuestion], others: Sequence[LabelledQuestion]) -> Recall:
        wrong = recall_of_questions(SpatialExtractor(base, parser=self.parser), corrected).mistakes
        mistakes = [
            replace(question, regions=regions)
            for question in corrected
            if (regions := [(each.start, each.end) for each in wrong if each.id == question.id])
        ]
        after = training.adapt(mistakes, base, self.parser)
        for of_sentences, of_messages, model in zip(self._of_sentences, self._of_messages, (base, after)):
            of_sentences.test(model, others, self.parser)
            of_messages.test(model, self._unseen, self.parser)
        return recall_of_questions(SpatialExtractor(after, parser=self.parser), mistakes)


def measure(task: Events | Relations) -> None:
    checked = wrong = 0
    for pair in ((0, 1), (2, 3)):
        folds = [[each for each in task.labelled if each.fold == fold] for fold in pair]
        unseen = {each.id for fold in folds for each in fold}
        base = task.train([each for each in (*task.labelled, *task.extra) if each.id not in unseen])
        for corrected, others in (folds, folds[::-1]):
            recall = task.trial(base, corrected, others)
            checked, wrong = checked + recall.checked.total(), wrong + len(recall.mistakes)
    print(f"{checked - wrong:,} of {checked:,} corrections come out: {1 - wrong / checked:.1%}")
    for name, (before, after) in task.scores.items():
        print(f"{name} F1 elsewhere: {before.score(name).f1:.1f} to {after.score(name).f1:.1f}")


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("task", choices=("events", "relations"))
    args = arguments.parse_args()
    measure({"events": Events, "relations": Relations}[args.task](args.data))


if __name__ == "__main__":
    main()
