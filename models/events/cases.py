"""Give a draft to the reader of facts, and add what it finds to what is known of the operation."""

from collections.abc import Sequence
from itertools import compress, count

from ..event_types import P_ACTION
from ..facts.records import Case, Fact, Material, Part, Reading
from ..facts.variables import NO, YES
from ..text.phrases import lower, phrases_of
from .conversion import CONVERSION
from .operations import shows_approach
from .parts import note_parts
from .procedure import Procedure
from .recognition import Draft
from .records import Event, Finding

INJURY = "injury"


def case_of(draft: Draft, procedure: Procedure, *others: Procedure) -> Case:
    """A further operation adds its variables, except those whose name is taken."""
    variables = {each.name: each for operation in reversed((procedure, *others)) for each in operation.variables}
    return Case(
        document=draft.document,
        parts=note_parts(draft.document.sentences, draft.sections, draft.naming, draft.narrative, draft.addendum),
        parsed=frozenset(draft.narrative),
        fields=draft.fields,
        main_name=next(iter(draft.naming), None),
        variables=tuple(variables.values()),
        paired=procedure.paired,
        spares=procedure.spares,
        own_injuries=procedure.finding_terms.get(INJURY, ()),
    )


def operation_facts(draft: Draft, case: Case) -> list[Fact]:
    """The approach and the conversion. Where no word states them, their evidence is the operation's name."""
    sentences = draft.document.sentences
    if not sentences:
        return []
    told = compress(count(), map(Part.BACKGROUND.__ne__, case.parts))
    candidates = list(dict.fromkeys([*draft.naming, *draft.narrative, *told, 0]))
    stating = (index for index in candidates if shows_approach(draft.approach or "open", sentences[index].words))
    conversions = [each for each in draft.conversions if each.finding == CONVERSION and each.negated != draft.converted]
    of_conversion = (i for i, each in enumerate(sentences) if conversions and each.end >= conversions[0].end)
    conversion = next(of_conversion, candidates[0])
    approach = conversion if draft.converted else next(stating, candidates[0])
    answered = sentences[min(conversion + (sentences[conversion].words[-1] == ":"), len(sentences) - 1)]
    facts = [Fact("converted", YES if draft.converted else NO, None, None, sentences[conversion].start, answered.end)]
    if draft.approach:
        end = answered.end if draft.converted else sentences[approach].end
        facts.insert(0, Fact("approach", draft.approach, None, None, sentences[approach].start, end))
    return facts


def with_injuries(findings: Sequence[Finding], reading: Reading) -> list[Finding]:
    """The injuries that are found are those behind the fact, so that the two agree."""
    injuries = [Finding(INJURY, False, *each.term) for each in reading.injuries]
    kept = [each for each in findings if each.finding != INJURY or each.negated]
    kept = [each for each in kept if each.finding != INJURY or each._replace(negated=False) not in injuries]
    return sorted([*kept, *injuries], key=lambda each: each.start)


def without_mistaken_steps(
    events: Sequence[Event], operations: Sequence[Procedure], case: Case, reading: Reading
) -> list[Event]:
    """Cutting the common duct is an action, and no step of a cholecystectomy."""
    spares = tuple(part for each in operations for part in each.spares)
    if not reading.injuries and not any(event.anatomy in spares for event in events):
        return list(events)
    spared = phrases_of(spares)
    steps = {step.id: step for each in operations for step in each.steps}

    def mended(event: Event) -> Event:
        is_harm = any(each.fact.start <= event.start < each.fact.end for each in reading.injuries)
        is_on_spared = event.anatomy in spares
        if not event.steps or not (is_harm or is_on_spared):
            return event
        words = lower(case.document.sentences[event.sentence].words)
        harms_spared = is_harm and any(spared.find(words))

        def is_mistaken(parts: tuple[str, ...]) -> bool:
            """The sentence does not name the step's part, and tells of harm or of a like part, such as another duct."""
            is_alike = is_on_spared and any(part.split()[-1] == (event.anatomy or "").split()[-1] for part in parts)
            return (harms_spared or is_alike) and not any(phrases_of(parts).find(words))

        kept = tuple(step for step in event.steps if step not in steps or not is_mistaken(steps[step].anatomy[:1]))
        return event._replace(steps=kept, event_type=event.event_type if kept else P_ACTION)

    return list(map(mended, events))


def with_events(materials: Sequence[Material], events: Sequence[Event]) -> list[Material]:
    """Each thing with the action of its sentence that is nearest to it."""
    actions: dict[int, list[int]] = {material.sentence: [] for material in materials}
    for index, event in enumerate(events):
        if event.sentence in actions and event.event_type.endswith("ACTION"):
            actions[event.sentence].append(index)

    def nearest(material: Material) -> int | None:
        candidates = actions[material.sentence]
        before = [index for index in candidates if events[index].start < material.start]
        return before[-1] if before else next(iter(candidates), None)

    return [material._replace(event=nearest(material)) for material in materials]
