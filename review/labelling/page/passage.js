// Sentences as the server cuts them: words, each with the gap before it.

import { counted, h } from "./dom.js";

const REASONS = {
  SITUS: "The model has most to learn here",
  UNIFORM: "Drawn at random",
  JACCARD: "Unlike the sentences labelled so far",
  CLASSIFIER: "The model is unsure",
  MISCLASSIFIED: "The model disagrees with an earlier label",
  SECOND_OPINION: "A second opinion: a colleague has labelled this too",
  LABELLER: "Opened by a link",
  DISAGREEMENT: "Labellers disagree, and your answer settles it",
  UNDONE: "Asked again after your undo",
};

export function caption({ reason, copies, label }) {
  if (label.type === "case" && ["SITUS", "JACCARD", "CLASSIFIER"].includes(reason)) reason = "UNIFORM";
  const ofLine = () => `A line of the batch. Your answer is saved for ${counted(copies, "place")} with this wording`;
  return h("p.caption", {}, reason === "LINE" ? ofLine() : REASONS[reason]);
}

/** What each labeller said of a disputed item. */
export function opinions(view, drawLabel) {
  const rows = Object.entries(view.opinions ?? {}).map(([who, label]) => h("p", {}, `${who}: `, drawLabel(label)));
  return rows.length > 0 && h("div.opinions", {}, rows);
}

/** `style` gives a word's classes, and `properties` its other properties. */
export function passage(words, style, properties = () => ({})) {
  return words.map((word) => [word.gap, h(`span.word${style(word)}`, properties(word), word.text)]);
}

export function documentCard(view, drawSentence, hint) {
  const sentences = view.sentences.map((words, index) => h("span", {}, drawSentence(words, index)));
  const heading = h("div.heading", {}, h("h2", {}, view.document), h("p.hint", {}, hint));
  return h("section.card.document", {}, heading, h("div.text.scrolls", {}, sentences));
}
