// One sentence of a question: its mentions, the relations between them, and their concepts.
// A label's offsets count from the start of its sentence.

import { chooseConcept } from "./concepts.js";
import { button, clamp, counted, h, key, reveal, when } from "./dom.js";
import { caption, documentCard, passage } from "./passage.js";

const KINDS = { d: "disorder", a: "anatomy", p: "predicate" };

const overlaps = (word, base, start, end) => word.start - base < end && start < word.end - base;
const textOf = (words, base, [start, end]) =>
  words
    .filter((word) => overlaps(word, base, start, end))
    .map((word, place) => (place ? word.gap : "") + word.text)
    .join("");

export function mentionStyle(word, label, base) {
  const mention = label.mentions.find(({ start, end }) => overlaps(word, base, start, end));
  const indicates = label.relations.some(({ indicator }) => indicator && overlaps(word, base, ...indicator));
  return mention ? `.mention.${mention.kind}${when(mention.negated, "negated")}` : when(indicates, "indicator");
}

export function relationText({ trajector, landmark, indicator }, label, words, base) {
  const [from, to] = [trajector, landmark].map((at) =>
    textOf(words, base, [label.mentions[at].start, label.mentions[at].end]),
  );
  return `${from} → ${indicator ? `${textOf(words, base, indicator)} → ` : ""}${to}`;
}

export function sentenceScreen({ view, decide, redraw, say, buttons }) {
  const [words, base] = [view.sentences[view.sentence], view.start];
  const label = structuredClone(view.earlier ?? view.label);
  let [anchor, cursor, chosenRelation, pending] = [0, 0, -1, null];

  const selection = () => [words[Math.min(anchor, cursor)].start - base, words[Math.max(anchor, cursor)].end - base];
  const selected = () => label.mentions.filter(({ start, end }) => start < selection()[1] && selection()[0] < end);
  const spanText = ({ start, end }) => textOf(words, base, [start, end]);

  function select(place, extend) {
    cursor = clamp(place, words.length);
    if (!extend) anchor = cursor;
    chosenRelation = -1;
  }

  function withMention(action) {
    const [mention] = selected();
    if (mention) action(mention);
    else say("Move to a mention first.", true);
  }

  function remove(mention) {
    const gone = label.mentions.indexOf(mention);
    const moved = (place) => place - (place > gone);
    label.mentions.splice(gone, 1);
    label.relations = label.relations
      .filter(({ trajector, landmark }) => trajector !== gone && landmark !== gone)
      .map((each) => ({ ...each, trajector: moved(each.trajector), landmark: moved(each.landmark) }));
    if (pending?.trajector === mention) pending = null;
  }

  /** A mention under the selection takes its span and kind, and keeps its relations. */
  function mark(kind) {
    const [[start, end], [first, ...others]] = [selection(), selected()];
    others.forEach(remove);
    const mention = first ?? { negated: false, hypothetical: false, experiencer: "self" };
    if (!first) label.mentions.push(mention);
    if (first && anchor === cursor && first.kind !== kind) return (mention.kind = kind);
    const moved = mention.start !== start || mention.end !== end;
    Object.assign(mention, { start, end, kind });
    if (moved) code(Object.assign(mention, { concept_id: null, concept_name: null }));
  }

  function code(mention) {
    chooseConcept(spanText(mention), (concept) => {
      Object.assign(mention, { concept_id: concept?.id ?? null, concept_name: concept?.name ?? null });
      redraw();
    });
  }

  function link(site) {
    if (!pending || pending.trajector === site) return say("Press T on what is located, then L on where it is.", true);
    const [trajector, landmark] = [pending.trajector, site].map((each) => label.mentions.indexOf(each));
    label.relations = label.relations.filter((each) => each.trajector !== trajector || each.landmark !== landmark);
    label.relations.push({ trajector, landmark, indicator: pending.indicator });
  }

  const edits = {
    n: () => withMention((mention) => (mention.negated = !mention.negated)),
    h: () => withMention((mention) => (mention.hypothetical = !mention.hypothetical)),
    e: () => withMention((mention) => (mention.experiencer = mention.experiencer === "self" ? "other" : "self")),
    c: () => withMention(code),
    x: () => (label.relations[chosenRelation] ? label.relations.splice(chosenRelation--, 1) : withMention(remove)),
    t: () => withMention((trajector) => (pending = { trajector, indicator: null })),
    i: () => (pending ? (pending.indicator = selection()) : say("Press T on what is located first.", true)),
    l: () => withMention(link),
    Escape: () => (pending = null),
    ArrowLeft: (extend) => select(cursor - 1, extend),
    ArrowRight: (extend) => select(cursor + 1, extend),
    ArrowUp: () => (chosenRelation = Math.max(chosenRelation - 1, -1)),
    ArrowDown: () => (chosenRelation = Math.min(chosenRelation + 1, label.relations.length - 1)),
  };

  function press(name, shift) {
    const summary = `${counted(label.mentions.length, "mention")}, ${counted(label.relations.length, "relation")}`;
    if (name === "Enter") return decide({ label }, `Saved: ${summary}.`);
    if (!KINDS[name] && !edits[name]) return false;
    say("");
    if (KINDS[name]) mark(KINDS[name]);
    else edits[name](shift);
    redraw();
  }

  const edit = (name, text, classes) => button(name.toUpperCase(), text, () => press(name), classes);

  function mentionRow(mention) {
    const flags = [
      mention.negated && "negated",
      mention.hypothetical && "hypothetical",
      mention.experiencer === "other" && "someone else's",
    ];
    const onclick = () => (
      select(words.findIndex((word) => overlaps(word, base, mention.start, mention.end))),
      redraw()
    );
    return h(
      `li${when(chosenRelation < 0 && selected()[0] === mention, "cursor")}`,
      { onclick },
      h(`span.chip.${mention.kind}`, {}, spanText(mention)),
      h(
        "span",
        {},
        mention.concept_name ?? "No concept",
        h("small", {}, [mention.concept_id, ...flags].filter(Boolean).join(" · ")),
      ),
    );
  }

  function relationRow(relation, place) {
    const onclick = () => ((chosenRelation = place), redraw());
    return h(`li${when(place === chosenRelation, "cursor")}`, { onclick }, relationText(relation, label, words, base));
  }

  function draw() {
    const style = (word) => mentionStyle(word, label, base) + when(overlaps(word, base, ...selection()), "selected");
    const properties = (word) => ({ onclick: (event) => (select(words.indexOf(word), event.shiftKey), redraw()) });
    const hint = pending
      ? `Locating “${spanText(pending.trajector)}”${pending.indicator ? ` by “${textOf(words, base, pending.indicator)}”` : ""}: now L on each place.`
      : [key("←"), key("→"), " move; with ", key("Shift"), " they select."];
    const question = h(
      "section.card.question",
      {},
      caption(view),
      h("p.sentence", {}, passage(words, style, properties)),
      h(
        "div.verdict",
        {},
        h("p.hint", {}, hint),
        h(
          "div.buttons",
          {},
          button("Enter", "Save", () => press("Enter"), ".primary"),
          buttons(),
        ),
      ),
      h(
        "div.buttons",
        {},
        edit("d", "Disorder", ".disorder"),
        edit("a", "Anatomy", ".anatomy"),
        edit("p", "Predicate", ".predicate"),
        edit("c", "Concept"),
        edit("x", "Remove"),
      ),
      h("div.buttons", {}, edit("n", "Negated"), edit("h", "Hypothetical"), edit("e", "Someone else's")),
      h(
        "div.buttons",
        {},
        edit("t", "What is located"),
        edit("i", "The word that says where"),
        edit("l", "Where it is"),
      ),
    );
    const whole = documentCard(view, (sentence, index) =>
      passage(sentence, () => when(index === view.sentence, "asked")),
    );
    const found = h(
      "aside.card.found",
      {},
      h("h2", {}, "Mentions"),
      h("ul", {}, label.mentions.toSorted((one, other) => one.start - other.start).map(mentionRow)),
      h("h2", {}, "Relations"),
      h("ul", {}, label.relations.map(relationRow)),
      h(
        "p.hint",
        {},
        label.relations.length ? [key("↑"), key("↓"), " choose one, and ", key("X"), " removes it."] : "None.",
      ),
    );
    return [h("div.column", {}, question, whole), found];
  }

  return { draw, press, settle: () => reveal(document.querySelector(".document .asked")) };
}
