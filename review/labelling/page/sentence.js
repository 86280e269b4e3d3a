// One sentence of a question: its mentions, the relations between them, and their concepts.

import { call } from "./api.js";
import { button, clamp, counted, h, key, reveal, say, titled, watchRows, when } from "./dom.js";
import { caption, documentCard, opinions, passage } from "./passage.js";
import { pick } from "./pick.js";
import * as labels from "./sentence_label.js";

const KINDS = { d: "disorder", a: "anatomy", p: "predicate" };

const HPO_CREDIT =
  "Situs’s default vocabulary uses the Human Phenotype Ontology (version 2025-01-16). " +
  "Find out more at www.human-phenotype-ontology.org.";

async function searchConcepts(text) {
  const concepts = await call("concepts", { text });
  const options = concepts.map((concept) => ({ value: concept, text: concept.name, note: concept.id }));
  return [...options, { value: null, text: "None of these" }];
}

export function sentenceScreen({ view, draft, save, redraw }) {
  const [words, base] = [view.sentences[view.sentence], view.start];
  const label = (draft.label ??= structuredClone(view.label));
  draft.seen ??= 0;
  // A label from before there was a past is shown as current, and so it is saved.
  for (const mention of label.mentions) mention.past ??= false;
  let [anchor, cursor, chosenRelation, pending, dragFrom] = [0, 0, -1, null, null];

  const selection = () => [words[Math.min(anchor, cursor)].start - base, words[Math.max(anchor, cursor)].end - base];
  const selected = () => label.mentions.filter(({ start, end }) => start < selection()[1] && selection()[0] < end);
  const spanText = ({ start, end }) => labels.textOf(words, base, [start, end]);

  const found = () => document.querySelector(".found");
  const hasUnseen = () => draft.seen < found().children.length;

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
    labels.removeMention(label, mention);
    if (pending?.trajector === mention) pending = null;
  }

  /** A mention under the selection takes its span and kind. It keeps its relations, and loses its concept. */
  function mark(kind) {
    const [first, ...others] = selected();
    const [start, end] = first && anchor === cursor && first.kind !== kind ? [first.start, first.end] : selection();
    others.forEach(remove);
    if (first?.start === start && first.end === end && first.kind === kind) return;
    const mention = first ?? { experiencer: "self" };
    if (!first) label.mentions.push(mention);
    if (!first || kind === "anatomy") setStatus(mention, null);
    code(Object.assign(mention, { start, end, kind, concept_id: null, concept_name: null, coded: false }));
  }

  function setStatus(mention, flag) {
    if (flag && mention.kind === "anatomy") return say("Only a complaint has a status.", true);
    for (const each of Object.keys(labels.STATUSES)) mention[each] = each === flag && !mention[each];
  }

  function code(mention) {
    pick({
      title: `The concept of “${spanText(mention)}”`,
      query: spanText(mention),
      hint: `One that means the same, no broader and no narrower. Search by name or code. ${HPO_CREDIT} `,
      search: searchConcepts,
      chosen: (concept) => {
        Object.assign(mention, { concept_id: concept?.id ?? null, concept_name: concept?.name ?? null, coded: true });
        redraw();
      },
    });
  }

  function link(site) {
    if (!pending) return say("Press T on what is located, then L on where it is.", true);
    const [trajector, landmark] = [pending.trajector, site].map((each) => label.mentions.indexOf(each));
    if (labels.leadsTo(label, landmark, trajector)) return say("That would locate a mention in itself.", true);
    label.relations = label.relations.filter((each) => each.trajector !== trajector || each.landmark !== landmark);
    chosenRelation = label.relations.push({ trajector, landmark, indicator: pending.indicator }) - 1;
  }

  /** A site is its complaint's owner's. */
  function toggleOwner(mention) {
    const [from, experiencer] = [label.mentions.indexOf(mention), mention.experiencer === "other" ? "self" : "other"];
    label.mentions.forEach((each, place) => labels.leadsTo(label, from, place) && (each.experiencer = experiencer));
  }

  /** The chosen relation, or else those that lead to the selected mention. */
  function relationsInHand() {
    if (label.relations[chosenRelation]) return [label.relations[chosenRelation]];
    return label.relations.filter(({ landmark }) => label.mentions[landmark] === selected()[0]);
  }

  function toggleRole(role) {
    const relations = relationsInHand();
    if (!relations.length) return say("Choose a relation first, or move to a site that has one.", true);
    const isSet = relations.every((each) => each.role === role);
    for (const each of relations) each.role = isSet ? "at" : role;
  }

  const edits = {
    e: () => withMention(toggleOwner),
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
  for (const [key, kind] of Object.entries(KINDS)) edits[key] = () => mark(kind);
  for (const [flag, { key }] of Object.entries(labels.STATUSES))
    edits[key] = () => withMention((mention) => setStatus(mention, flag));
  for (const [role, { key }] of Object.entries(labels.ROLES)) edits[key] = () => toggleRole(role);

  function press(name, shift) {
    const amount = `${counted(label.mentions.length, "mention")}, ${counted(label.relations.length, "relation")}`;
    if (name === "Enter" && hasUnseen()) return found().scrollBy(0, 0.8 * found().clientHeight);
    if (name === "Enter") return save(structuredClone(label), `Saved: ${amount}.`);
    if (!Object.hasOwn(edits, name) || (name === "Escape" && !pending)) return false;
    say("");
    edits[name](shift);
    redraw();
  }

  const edit = (name, text, classes, isOn) =>
    button(name.toUpperCase(), text, () => press(name), classes, { ariaPressed: isOn ?? null });

  function mentionRow(mention) {
    const first = words.findIndex((word) => labels.overlaps(word, base, mention.start, mention.end));
    const remarks = [mention.kind, labels.statusText(mention), mention.concept_id].filter(Boolean);
    return h(
      `li${when(chosenRelation < 0 && selected()[0] === mention, "cursor")}`,
      { onclick: () => (select(first), redraw()) },
      h(`span.chip.${mention.kind}`, {}, spanText(mention)),
      h("span", {}, labels.conceptText(mention), h("small", {}, remarks.join(" · "))),
    );
  }

  function relationRow(relation, place) {
    const onclick = () => ((chosenRelation = place), redraw());
    const text = labels.relationText(relation, label, words, base);
    return h(`li${when(place === chosenRelation, "cursor")}`, { onclick }, text);
  }

  const pointerHandlers = (word) => ({
    onmousedown: () => (dragFrom = words.indexOf(word)),
    onmouseup: (event) => {
      select(dragFrom ?? words.indexOf(word), event.shiftKey);
      select(words.indexOf(word), true);
      dragFrom = null;
      getSelection().removeAllRanges();
      redraw();
    },
  });

  function hint() {
    if (!pending) return ["Click a word or drag over several, or use ", key("←"), key("→"), " and ", key("Shift"), "."];
    const by = pending.indicator ? ` by “${labels.textOf(words, base, pending.indicator)}”` : "";
    return `Locating “${spanText(pending.trajector)}”${by}: now choose each place, and then “Where it is”.`;
  }

  function drawTools() {
    const [mention] = selected();
    const kinds = Object.entries(KINDS).map(([key, kind]) => edit(key, titled(kind), `.${kind}`));
    const statuses = Object.entries(labels.STATUSES).map(([flag, { key, name }]) =>
      edit(key, name, "", Boolean(mention?.[flag])),
    );
    const roles = Object.entries(labels.ROLES).map(([role, { key, name }]) =>
      edit(key, name, "", relationsInHand()[0]?.role === role),
    );
    return [
      [kinds, edit("c", "Concept"), edit("x", "Remove")],
      [statuses, edit("e", "Someone else's", "", mention?.experiencer === "other")],
      [edit("t", "What is located"), edit("i", "Linking word"), edit("l", "Where it is"), roles],
    ].map((row) => h("div.buttons", {}, row));
  }

  function draw() {
    const isSelected = (word) => labels.overlaps(word, base, ...selection());
    const style = (word) => labels.mentionStyle(word, label, base) + when(isSelected(word), "selected");
    const question = h(
      "section.card.question",
      {},
      h("div.heading", {}, caption(view)),
      h("p.sentence.scrolls", {}, passage(words, style, pointerHandlers)),
      h("p.hint", {}, hint()),
      drawTools(),
      opinions(view, (opinion) => labels.difference(opinion, Object.values(view.opinions), words, base)),
    );
    const whole = documentCard(view, (sentence, index) =>
      passage(sentence, () => when(index === view.sentence, "asked")),
    );
    const keys = [key("↑"), key("↓"), " choose one, and ", key("X"), " removes it."];
    const lists = h(
      "aside.card.found.scrolls",
      {},
      h("h2", {}, "Mentions"),
      h("ul", {}, label.mentions.toSorted((one, other) => one.start - other.start).map(mentionRow)),
      h("h2", {}, "Relations"),
      h("ul", {}, label.relations.map(relationRow)),
      h("p.hint", {}, label.relations.length ? keys : "None."),
    );
    return [h("div.column", {}, question, whole), lists];
  }

  function settle(drawActions) {
    for (const each of [".document .asked", ".sentence .selected"]) reveal(document.querySelector(each));
    watchRows(found(), draft, drawActions);
  }

  return { draw, press, settle, primary: () => (hasUnseen() ? "Show the rest" : "Save") };
}
