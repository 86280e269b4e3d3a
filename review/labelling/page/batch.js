// A cluster of near-duplicates: accept them all, untick some, or give them another label.

import { Chooser, chip, describe } from "./chooser.js";
import { button, clamp, counted, h, key, reveal, when } from "./dom.js";
import { passage } from "./passage.js";
import { mentionStyle, relationText } from "./sentence.js";

export function batchScreen({ view, procedure, decide, openLine, redraw, say, buttons }) {
  const { members } = view;
  const unticked = new Set();
  // Choosing a label only shows it: so many words are saved by Enter alone.
  const chooser = view.label && new Chooser(procedure, view.label, () => {}, redraw);
  const noun = chooser ? "mention" : "sentence";
  const size = () => members.reduce((sum, member, place) => sum + (unticked.has(place) ? 0 : member.count), 0);
  let cursor = 0;

  function accept() {
    if (!size()) return say("Leave at least one sentence ticked, or skip the batch.", true);
    const as = chooser ? ` as ${describe(chooser.current, procedure)}` : "";
    decide({ label: chooser?.current, unticked: [...unticked] }, `Saved: ${counted(size(), noun)}${as}.`);
  }

  function toggle(place) {
    cursor = place;
    if (!unticked.delete(place)) unticked.add(place);
  }

  function press(name) {
    if (chooser && chooser.press(name) !== false) return;
    if (name === "Enter") return accept();
    if (name === "v") return openLine(cursor);
    if (name === "ArrowUp" || name === "ArrowDown")
      cursor = clamp(cursor + (name === "ArrowUp" ? -1 : 1), members.length);
    else if (name === " ") toggle(cursor);
    else return false;
    redraw();
  }

  function remark({ label, words, start }) {
    if (!chooser) {
      const concepts = label.mentions.map(
        (each) => `${each.negated ? "no " : ""}${each.concept_name ?? "(no concept)"}`,
      );
      const relations = label.relations.map((each) => relationText(each, label, words, start));
      return h("small", {}, [...relations, ...concepts].join(" · ") || "No mentions");
    }
    const differs = describe(label, procedure) !== describe(view.label, procedure);
    return differs && h("small.doubt", {}, `On its own, this reads as: ${describe(label, procedure)}`);
  }

  function row(member, place) {
    const own = (word) =>
      chooser ? when(word.start === member.start, "focus") : mentionStyle(word, member.label, member.start);
    return h(
      `li${when(place === cursor, "cursor")}${when(unticked.has(place), "unticked")}`,
      { onclick: () => (toggle(place), redraw()) },
      h("input", { type: "checkbox", checked: !unticked.has(place), tabIndex: -1, ariaLabel: "Included" }),
      h("span.count", {}, `${member.count.toLocaleString("en")} ×`),
      h(
        "p",
        {},
        passage(member.words, (word) => own(word) + when(word.differs, "differs")),
        remark(member),
      ),
    );
  }

  function draw() {
    const verdict = chooser ? ["Label them ", chip(chooser.current, procedure)] : "Each keeps the reading shown below.";
    const enter = chooser?.asking ? "Choose" : `Accept ${unticked.size ? "" : "all "}${size().toLocaleString("en")}`;
    const question = h(
      "section.card.question",
      {},
      h("p.caption", {}, `${counted(view.size, noun)} in ${counted(members.length, "wording")}`),
      h(
        "div.verdict",
        {},
        h("p", {}, verdict, chooser && h("small", {}, `${Math.round(100 * view.confidence)}% sure`)),
        h(
          "div.buttons",
          {},
          button("Enter", enter, () => press("Enter"), ".primary"),
          buttons(),
        ),
      ),
      chooser?.drawTypes(),
    );
    const keys = [key("↑"), key("↓"), " move, ", key("Space"), " unticks, ", key("V"), " opens a line on its own."];
    const legend = [h("span.differs", {}, "Marked"), " words differ from the first line."];
    const heading = h("div.heading", {}, h("p.hint", {}, legend), h("p.hint", {}, keys));
    const list = h("section.card.members", {}, heading, h("ul.scrolls", {}, members.map(row)));
    const warning = view.warning && h("p.warning", { role: "alert" }, view.warning);
    return [h("div.column", {}, warning, question, list), chooser?.drawSteps()];
  }

  function settle() {
    reveal(document.querySelector(".members .cursor"));
    reveal(document.querySelector(".steps .cursor, .steps .marked"));
  }

  return { draw, press, settle };
}
