// The label of a question's sentence, and how it is put in words. Its offsets count from `base`, the sentence's start.

import { when } from "./dom.js";

/** A mention has at most one of these, and is current if it has none and is the writer's own. */
export const STATUSES = {
  negated: { key: "n", name: "Denied" },
  hypothetical: { key: "h", name: "Hypothetical" },
  past: { key: "o", name: "Past" },
};

/** A relation with neither says where the complaint is. */
export const ROLES = {
  radiates_to: { key: "r", name: "Radiates there" },
  denied: { key: "w", name: "Not there" },
};

export const overlaps = (word, base, start, end) => word.start - base < end && start < word.end - base;

export const textOf = (words, base, [start, end]) =>
  words
    .filter((word) => overlaps(word, base, start, end))
    .map((word, place) => (place ? word.gap : "") + word.text)
    .join("");

export function mentionStyle(word, label, base) {
  const mention = label.mentions.find(({ start, end }) => overlaps(word, base, start, end));
  const indicates = label.relations.some(({ indicator }) => indicator && overlaps(word, base, ...indicator));
  return mention ? `.mention.${mention.kind}${when(mention.negated, "negated")}` : when(indicates, "indicator");
}

export function statusText(mention) {
  const flags = Object.keys(STATUSES).filter((flag) => mention[flag]);
  const names = flags.map((flag) => STATUSES[flag].name.toLowerCase());
  if (mention.experiencer === "other") names.push("someone else's");
  return names.join(", ") || (mention.kind === "anatomy" ? "" : "current");
}

export const conceptText = (mention) =>
  mention.concept_name ?? mention.concept_id ?? (mention.coded ? "No concept fits" : "Concept not chosen");

export function relationText({ trajector, landmark, indicator, role }, label, words, base) {
  const [from, to] = [trajector, landmark].map((at) =>
    textOf(words, base, [label.mentions[at].start, label.mentions[at].end]),
  );
  const path = [from, indicator && textOf(words, base, indicator), to].filter(Boolean).join(" → ");
  return ROLES[role] ? `${path} (${ROLES[role].name.toLowerCase()})` : path;
}

function statements(label, words, base) {
  const mentions = label.mentions.map((each) => {
    const facts = [each.kind, statusText(each), conceptText(each)].filter(Boolean);
    return `${textOf(words, base, [each.start, each.end])} (${facts.join("; ")})`;
  });
  const relations = label.relations.map((each) => relationText(each, label, words, base));
  return [...mentions, ...relations];
}

/** All that the label says, in one line. */
export const summary = (label, words, base) => statements(label, words, base).join(" · ") || "No mentions";

/** What the label says and some of the others do not. */
export function difference(label, others, words, base) {
  const isDisputed = (statement) => others.some((other) => !statements(other, words, base).includes(statement));
  return statements(label, words, base).filter(isDisputed).join(" · ") || "nothing more";
}

export function removeMention(label, mention) {
  const gone = label.mentions.indexOf(mention);
  const moved = (place) => place - (place > gone);
  label.mentions.splice(gone, 1);
  label.relations = label.relations
    .filter(({ trajector, landmark }) => trajector !== gone && landmark !== gone)
    .map((each) => ({ ...each, trajector: moved(each.trajector), landmark: moved(each.landmark) }));
}

/** Whether one mention is the other, or is located in it through any chain of relations. */
export function leadsTo(label, from, to) {
  const reached = new Set([from]);
  for (const place of reached) {
    for (const { trajector, landmark } of label.relations) if (trajector === place) reached.add(landmark);
  }
  return reached.has(to);
}
