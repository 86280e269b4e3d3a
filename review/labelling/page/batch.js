// A cluster of near-duplicates: accept them all, untick some, give them another label, or open a line on its own.

import { call } from "./api.js";
import { Chooser, chip, describe, same } from "./chooser.js";
import { button, clamp, counted, h, key, reveal, say, watchRows, when } from "./dom.js";
import { setWaiting } from "./gate.js";
import { passage } from "./passage.js";
import { mentionStyle, summary } from "./sentence_label.js";
import { visit } from "./visit.js";

export function batchScreen(controls) {
  const { view, procedure, draft, send, redraw, itemScreen } = controls;
  const { members } = view;
  Object.assign(draft, { label: view.label, unticked: [], cursor: 0, seen: 0, lines: {}, ...draft });
  // Choosing a label only shows it: so many words are saved by Enter alone.
  const chooser = view.label && new Chooser({ procedure, draft, chosen: () => {}, redraw });
  const noun = chooser ? "mention" : "sentence";
  let [opened, scrolledTo] = [null, null];

  const isTicked = (place) => Boolean(members[place].saved) || !draft.unticked.includes(place);
  const followsBatch = (member) => chooser && !member.saved && same(member.label, view.label);
  const labelOf = (member) => (followsBatch(member) ? chooser.current : (member.saved ?? member.label));
  const total = (chosen) => chosen.reduce((sum, member) => sum + member.count, 0);
  const toSave = () => members.filter((member, place) => isTicked(place) && !member.saved);
  const unseen = () => members.length - draft.seen;

  const report = (expected, what) => (reply) => {
    const others = expected - reply.saved;
    const remark = others > 0 ? ` ${counted(others, noun)} had been labelled meanwhile, and kept that label.` : "";
    return `Saved: ${counted(reply.saved, noun)}${what}.${remark}`;
  };

  function accept() {
    if (!toSave().length) return say("Leave at least one line ticked, or skip the batch.", true);
    const labels = members.map((member, place) => (isTicked(place) ? labelOf(member) : null));
    const what = toSave().every(followsBatch) ? ` as ${describe(chooser.current, procedure)}` : "";
    send("answer", { labels }, report(total(toSave()), what));
  }

  function showMore() {
    draft.cursor = scrolledTo = draft.seen;
    redraw();
    document.querySelector(".members .cursor").scrollIntoView({ block: "start" });
    redraw();
  }

  async function open(line) {
    const member = members[line];
    draft.cursor = line;
    if (chooser) chooser.asking = null;
    setWaiting(true);
    try {
      const found = await call("line", { ...visit, offer: view.offer, line });
      const own = { ...found, label: labelOf(member), reading: member.reading, earlier: Boolean(member.saved) };
      const what = (label) => (chooser ? ` as ${describe(label, procedure)}` : "");
      opened = itemScreen({
        ...controls,
        view: { ...own, reason: "LINE", copies: member.count },
        draft: (draft.lines[line] ??= {}),
        save: (label) => send("answer-line", { line, label }, report(member.count, what(label))),
      });
      redraw({ isNew: true });
    } catch (error) {
      say(error.message, true);
    } finally {
      setWaiting(false);
    }
  }

  function toggle(place) {
    draft.cursor = place;
    if (members[place].saved) return say("That line is saved. Open it to change it, or undo.", true);
    draft.unticked = isTicked(place) ? [...draft.unticked, place] : draft.unticked.filter((each) => each !== place);
  }

  function pressInLine(name, shift) {
    if (opened.press(name, shift) !== false) return;
    if (!["s", "u", "v", "Escape"].includes(name)) return false;
    [opened, scrolledTo] = [null, null];
    redraw({ isNew: true });
  }

  function press(name, shift) {
    if (opened) return pressInLine(name, shift);
    if (chooser && chooser.press(name) !== false) return;
    if (name === "Enter") return unseen() ? showMore() : accept();
    if (name === "v") return open(draft.cursor);
    if (name === "ArrowUp" || name === "ArrowDown")
      draft.cursor = clamp(draft.cursor + (name === "ArrowUp" ? -1 : 1), members.length);
    else if (name === " ") toggle(draft.cursor);
    else return false;
    redraw();
  }

  function remark(member) {
    const [label, lead] = [labelOf(member), member.saved ? "Saved: " : ""];
    if (!chooser) return h("small", {}, lead, summary(label, member.words, member.start));
    if (!followsBatch(member)) return h("small", {}, lead || "As it was labelled before: ", chip(label, procedure));
    const differs = !same(member.reading, view.label);
    return differs && h("small.doubt", {}, `On its own, this reads as: ${describe(member.reading, procedure)}`);
  }

  function row(member, place) {
    const own = (word) =>
      chooser ? when(word.start === member.start, "focus") : mentionStyle(word, labelOf(member), member.start);
    const style = (word) => own(word) + when(word.differs, "differs");
    const box = { type: "checkbox", checked: isTicked(place), disabled: Boolean(member.saved), ariaLabel: "Included" };
    return h(
      `li${when(place === draft.cursor, "cursor")}${when(!isTicked(place), "unticked")}`,
      { onclick: (event) => (event.target.closest("button") ? open(place) : (toggle(place), redraw())) },
      h("input", { ...box, tabIndex: -1 }),
      h("span.count", {}, `${member.count.toLocaleString("en")} ×`),
      h("p", {}, passage(member.words, style), remark(member)),
      button("", "Open", null, ".quiet"),
    );
  }

  function verdict() {
    if (!chooser) return "Each keeps the reading shown below it.";
    const isSuggested = chooser.current && same(chooser.current, view.label);
    const sureness = isSuggested && h("small", {}, `${Math.round(100 * view.confidence)}% sure`);
    return ["Label them ", chip(chooser.current, procedure), sureness];
  }

  function draw() {
    if (opened) return opened.draw();
    const question = h(
      "section.card.question",
      {},
      h("p.caption", {}, `${counted(total(members), noun)} in ${counted(members.length, "wording")}`),
      h("p.verdict", {}, verdict()),
      chooser?.drawTypes(),
    );
    const keys = [key("↑"), key("↓"), " move, ", key("Space"), " unticks, ", key("V"), " opens a line on its own."];
    const legend = [h("span.differs", {}, "Marked"), " words differ from the first line."];
    const heading = h("div.heading", {}, h("p.hint", {}, legend), h("p.hint", {}, keys));
    const list = h("section.card.members", {}, heading, h("ul.scrolls", {}, members.map(row)));
    const warning = view.warning && h("p.warning", { role: "alert" }, view.warning);
    return [h("div.column", {}, warning, question, list), chooser?.drawSteps()];
  }

  function settle(drawActions) {
    if (opened) return opened.settle();
    const list = document.querySelector(".members ul");
    if (scrolledTo !== draft.cursor) reveal(list.querySelector(".cursor"));
    scrolledTo = draft.cursor;
    reveal(document.querySelector(".steps .cursor") ?? document.querySelector(".steps .marked"));
    watchRows(list, draft, drawActions);
  }

  function primary() {
    if (opened) return opened.primary();
    if (chooser?.asking) return "Choose";
    if (unseen()) return `Show ${counted(unseen(), "more line")}`;
    return `Accept ${toSave().length === members.length ? "all " : ""}${total(toSave()).toLocaleString("en")}`;
  }

  return { draw, press, settle, primary, secondary: () => (opened ? "Back" : "Skip") };
}
