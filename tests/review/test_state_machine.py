"""Two people, in three tabs, act at random. The store must hold just what each was shown and confirmed."""

import random
from collections import Counter
from dataclasses import dataclass, field

import msgspec
import pytest

from situs.review.labelling.pool import Source

QUESTIONS = ["My knee hurts.", "I have a rash on my arm. Thanks.", "No fever. Thanks.", "My son has a cough."]
EVENTS = [
    {"type": "event", "event_type": "ACTION", "steps": ["APP11", "APP12"], "negated": False},
    {"type": "event", "event_type": "REPORT", "steps": [], "negated": True},
    {"type": "event", "event_type": "NOT_EVENT", "steps": [], "negated": False},
]
EMPTY = {"type": "sentence", "mentions": [], "relations": []}


@dataclass
class Person:
    """`done` has, for each action that Undo can take back, its offer and its decision."""

    page: object
    view: dict
    done: list = field(default_factory=list)


def text_of(words):
    return "".join(word["gap"] + word["text"] for word in words).strip()


def seen(words, start):
    """An item as the eye takes it: its sentence, and the place in that."""
    return text_of(words), start - words[0]["start"]


class Machine:
    def __init__(self, queue, pages, seed):
        self.queue, self.random = queue, random.Random(seed)
        self.people = [Person(page, page("next")) for page in pages]
        self.standing = {}

    def step(self):
        person = self.random.choice(self.people)
        actions = [self.switch, self.undo, self.learn]
        if person.view["kind"] == "single":
            actions += [self.answer, self.answer, self.skip, self.mark]
        elif person.view["kind"] == "batch":
            actions += [self.answer, self.skip, self.answer_line, self.answer_line]
        else:
            actions += [lambda person: self.send(person, "unskip")]
        self.random.choice(actions)(person)
        assert self.stored() == self.standing

    def stored(self):
        store, decisions = self.queue.store, {}
        for each in store.standing([anchor.key for anchor in store.anchors()]):
            decisions.setdefault(each.decision, []).append(each)
        return decisions

    def send(self, person, name, **body):
        """One reply in five is lost, and its request is sent again."""
        body = {"mode": person.view["mode"], "offer": person.view.get("offer"), **body}
        request = str(self.random.random())
        for _ in range(1 + (self.random.random() < 0.2)):
            person.view = person.page(name, request=request, **body)
        return person.view

    def label(self, shown):
        return self.random.choice([shown, *(EVENTS if shown["type"] == "event" else [EMPTY])])

    def save(self, person, name, confirmed, **body):
        """`confirmed` has the label, and the number of copies shown, of each item as it was seen."""
        offer, is_batch = person.view["offer"], person.view["kind"] == "batch"
        own = {decision for each, decision in person.done if each == offer and name == "answer-line"}
        taken = {each.key for number, labels in self.standing.items() if number not in own for each in labels}
        reported = self.send(person, name, **body)["saved"]
        new = {number: labels for number, labels in self.stored().items() if number not in self.standing}
        assert len(new) <= 1
        saved, copies = next(iter(new.values()), []), Counter()
        for each in saved:
            item = self.item_at(each.document, each.start)
            copies[item] += 1
            assert msgspec.json.decode(msgspec.json.encode(each.label)) == confirmed[item][0]
            assert each.who == person.page.visit["who"]
            assert not (is_batch and each.key in taken)
        assert len(saved) == reported
        for item, (_, shown) in confirmed.items():
            left_alone = sum(self.item_at(*key) == item for key in taken) if is_batch else 0
            assert shown - left_alone <= copies[item] <= shown
        self.standing |= new
        person.done.append((offer, next(iter(new), None)))

    def item_at(self, key, start):
        pool = self.queue.picker.pool
        document = next(each for anchor, each in zip(pool.anchors, pool.documents) if anchor.key == key)
        sentence = next(each for each in document.sentences if start < each.end)
        return document.text[sentence.start : sentence.end], start - sentence.start

    def answer(self, person):
        view = person.view
        lines = view.get("members") or [view | {"words": view["sentences"][view["sentence"]], "count": 1}]
        kept = self.random.choice(lines)
        labels = [self.label(line["label"]) if line is kept or self.random.random() < 0.6 else None for line in lines]
        confirmed = {seen(e["words"], e["start"]): (label, e["count"]) for e, label in zip(lines, labels) if label}
        self.save(person, "answer", confirmed, labels=labels)

    def answer_line(self, person):
        number = self.random.randrange(len(person.view["members"]))
        line = person.view["members"][number]
        label = self.label(line["label"])
        confirmed = {seen(line["words"], line["start"]): (label, line["count"])}
        self.save(person, "answer-line", confirmed, line=number, label=label)

    def mark(self, person):
        if person.view["label"]["type"] == "event":
            words, label = self.random.choice(person.view["sentences"]), self.random.choice(EVENTS)
            word = self.random.choice(words)
            confirmed = {seen(words, word["start"]): (label, 1)}
            self.save(person, "mark", confirmed, word=[word["start"], word["end"]], label=label)

    def skip(self, person):
        person.done.append((person.view["offer"], None))
        self.send(person, "skip")

    def undo(self, person):
        if person.done:
            offer, decision = person.done.pop()
            self.standing.pop(decision, None)
            assert self.send(person, "undo")["offer"] == offer

    def switch(self, person):
        self.send(person, "next", mode=self.random.choice(["active", "batch"]))

    def learn(self, person):
        if self.random.random() < 0.1:
            self.queue.work()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("job", ["notes", "questions"])
def test_the_store_holds_just_what_was_shown_and_confirmed(open_queue, page_of, question_task, job, seed):
    questions = [Source(f"q{number}", text) for number, text in enumerate(QUESTIONS * 5)]
    queue = open_queue() if job == "notes" else open_queue(questions, question_task)
    machine = Machine(queue, [page_of(queue, who) for who in ("Ann", "Ann", "Bo")], seed)
    for _ in range(150):
        machine.step()
    assert len(machine.standing) > 5
