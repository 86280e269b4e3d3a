// One word of a note. The arrow keys move to any other word, to mark one that the model has missed.

import { Chooser, NO_EVENT, chip, describe, same } from "./chooser.js";
import { button, clamp, h, key, reveal, when } from "./dom.js";
import { caption, documentCard, opinions, passage } from "./passage.js";

export function wordScreen({ view, procedure, save, send, redraw }) {
  const words = view.sentences.flat();
  const asked = words.find((word) => word.start === view.start);
  const canMove = view.reason !== "LINE";
  let focus, chooser, scrolledTo;

  function moveTo(word) {
    focus = word;
    const label = word === asked ? view.label : (word.label ?? NO_EVENT);
    chooser = new Chooser({ procedure, draft: { label }, chosen, redraw });
  }

  function chosen(label) {
    const message = `Saved: “${focus.text}” is ${describe(label, procedure)}.`;
    if (focus === asked) save(label, message);
    else send("mark", { label, word: [focus.start, focus.end] }, () => message);
  }

  const sentenceOf = (word) => view.sentences.findIndex((sentence) => sentence.includes(word));

  function press(name) {
    if (chooser.press(name) !== false) return;
    if (name === "Enter") return chosen(chooser.current);
    if (!canMove) return false;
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
    onclick: () => canMove && (moveTo(word), redraw()),
  });

  function verdict() {
    const { current } = chooser;
    const [first, isEarlier] = focus === asked ? [view.label, view.earlier] : [focus.label ?? NO_EVENT, focus.saved];
    const isChanged = !current || !same(current, first);
    const lead = isChanged ? "Your label " : isEarlier ? "Labelled before as " : "Suggested ";
    if (focus !== asked) return [lead, chip(current, procedure)];
    const sureness = view.confidence !== undefined && `${Math.round(100 * view.confidence)}% sure`;
    const isAsRead = current && same(current, view.reading);
    const remark = isAsRead ? sureness : `The model reads: ${describe(view.reading, procedure)}`;
    return [lead, chip(current, procedure), h("small", {}, remark)];
  }

  function draw() {
    const back = focus !== asked && button("Esc", "Back to the word asked about", () => press("Escape"), ".quiet");
    const question = h(
      "section.card.question",
      {},
      h("div.heading", {}, back ? h("p.caption", {}, "Marking another word") : caption(view), back),
      h("p.sentence.scrolls", {}, passage(view.sentences[sentenceOf(focus)], style, properties)),
      h("p.verdict", {}, verdict()),
      chooser.drawTypes(),
      opinions(view, (label) => chip(label, procedure)),
    );
    const hint = canMove && ["A missed word? Click it, or move with ", ["←", "→", "↑", "↓"].map(key)];
    const note = documentCard(view, (sentence) => passage(sentence, style, properties), hint);
    return [h("div.column", {}, question, note), chooser.drawSteps()];
  }

  function settle() {
    if (scrolledTo !== focus) document.querySelectorAll(".focus").forEach(reveal);
    scrolledTo = focus;
    reveal(document.querySelector(".steps .cursor") ?? document.querySelector(".steps .marked"));
  }

  moveTo(asked);
  return { draw, press, settle, primary: () => "Accept" };
}
