// One word of a note. The arrow keys move to any other word, to mark one that the model has missed.

import { Chooser, NO_EVENT, chip, describe } from "./chooser.js";
import { button, clamp, h, key, reveal, when } from "./dom.js";
import { caption, documentCard, passage } from "./passage.js";

export function wordScreen({ view, procedure, decide, redraw, buttons }) {
  const words = view.sentences.flat();
  const asked = words.find((word) => word.start === view.start);
  let focus, chooser;

  function moveTo(word) {
    focus = word;
    chooser = new Chooser(procedure, word === asked ? view.label : (word.label ?? NO_EVENT), save, redraw);
  }

  function save(label) {
    const word = focus === asked ? null : [focus.start, focus.end];
    decide({ label, word }, `Saved: “${focus.text}” is ${describe(label, procedure)}.`);
  }

  const sentenceOf = (word) => view.sentences.findIndex((sentence) => sentence.includes(word));

  function press(name) {
    if (chooser.press(name) !== false) return;
    if (name === "Enter") return save(chooser.current);
    const by = name === "ArrowLeft" || name === "ArrowUp" ? -1 : 1;
    if (name === "ArrowLeft" || name === "ArrowRight") moveTo(words[clamp(words.indexOf(focus) + by, words.length)]);
    else if (name.startsWith("Arrow")) moveTo(view.sentences[clamp(sentenceOf(focus) + by, view.sentences.length)][0]);
    else if (name === "Escape") moveTo(asked);
    else return false;
    redraw();
  }

  function style(word) {
    const isEvent = word.label && word.label.event_type !== "NOT_EVENT";
    if (word === focus) return ".focus";
    return when(word === asked, "asked") + when(isEvent, `event.${word.label?.event_type}`) + when(word.saved, "saved");
  }

  const properties = (word) => ({
    title: word.label ? `${word.saved ? "Labelled" : "Suggested"}: ${describe(word.label, procedure)}` : "",
    onclick: () => (moveTo(word), redraw()),
  });

  function suggestion() {
    if (focus !== asked)
      return [focus.saved ? "Labelled as " : "The model reads it as ", chip(chooser.current, procedure)];
    const sureness = h("small", {}, `${Math.round(100 * view.confidence)}% sure`);
    const earlier = view.earlier && [" It was labelled ", chip(view.earlier, procedure)];
    return ["Suggested ", chip(chooser.current, procedure), sureness, earlier];
  }

  function draw() {
    const question = h(
      "section.card.question",
      {},
      focus === asked ? caption(view) : h("p.caption", {}, "Marking another word. ", key("Esc"), " goes back."),
      h("p.sentence", {}, passage(view.sentences[sentenceOf(focus)], style, properties)),
      h("div.verdict", {}, h("p", {}, suggestion()), h("div.buttons", {}, accept(), buttons())),
      chooser.drawTypes(),
    );
    const hint = ["A missed word? Click it, or move with ", key("←"), key("→"), key("↑"), key("↓")];
    const note = documentCard(view, (sentence) => passage(sentence, style, properties), hint);
    return [h("div.column", {}, question, note), chooser.drawSteps()];
  }

  const accept = () => button("Enter", chooser.asking ? "Choose" : "Accept", () => press("Enter"), ".primary");

  function settle() {
    reveal(document.querySelector(".document .focus"));
    reveal(document.querySelector(".steps .cursor, .steps .marked"));
  }

  moveTo(asked);
  return { draw, press, settle };
}
