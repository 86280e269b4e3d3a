// The item on the screen, and the requests that replace it.
// A screen has `draw`, `press` and `primary`, the words on the button that stands for Enter.

import { call, randomId } from "./api.js";
import { batchScreen } from "./batch.js";
import { caseScreen } from "./case.js";
import { button, counted, element, fill, h, say } from "./dom.js";
import { isWaiting, screenChanged, setWaiting } from "./gate.js";
import { sentenceScreen } from "./sentence.js";
import { draftOf, visit, writeAddress } from "./visit.js";
import { wordScreen } from "./word.js";

const SCREENS = { event: wordScreen, sentence: sentenceScreen, case: caseScreen };

export const work = { project: null, view: null, screen: null, unanswered: null, onShow: () => {} };
let polling;

export const procedure = () => work.project.procedures.find((each) => each.name === visit.procedure);

/** `report` makes a message of the reply. After a lost reply, only the same request can be sent. */
export async function send(name, body = {}, report = () => "") {
  if (isWaiting()) return;
  const again = work.unanswered;
  const request = again ?? { name, report, body: { ...visit, offer: work.view?.offer, request: randomId(), ...body } };
  setWaiting(true);
  clearTimeout(polling);
  try {
    const view = await call(request.name, request.body);
    work.unanswered = null;
    show(view);
    say(view.failure ?? request.report(view), Boolean(view.failure));
  } catch (error) {
    work.unanswered = error.status ? null : request;
    if (error.status === 409) await call("next", visit).then(show, () => {});
    const inDoubt = !error.status || (again && error.status === 403);
    say(error.message + (inDoubt ? " What you did last may or may not have been saved." : ""), true);
    drawActions();
  } finally {
    setWaiting(false);
  }
}

export function press(name, shift = false) {
  if (work.unanswered) return send();
  if (work.screen?.press(name, shift) !== false) return;
  if (name === "s" && work.view.offer) send("skip", {}, () => "Skipped.");
  else if (name === "u")
    send("undo", {}, (view) => (view.was_skip ? "The skip is undone." : "The label is withdrawn."));
  else return false;
}

function show(view) {
  work.view = view;
  Object.assign(visit, { procedure: view.procedure, mode: view.mode });
  writeAddress();
  const controls = { view, project: work.project, procedure: procedure(), redraw, send, itemScreen };
  if (!view.offer) work.screen = idleScreen(view);
  else if (view.kind === "batch") work.screen = batchScreen({ ...controls, draft: draftOf(view.offer) });
  else {
    const save = (label, message) => send("answer", { labels: [label] }, () => message);
    work.screen = itemScreen({ ...controls, draft: draftOf(view.offer), save });
  }
  if (view.progress.reading) polling = setTimeout(view.offer ? watchProgress : () => send("next"), 400);
  work.onShow();
  redraw({ isNew: true });
}

const itemScreen = (controls) => SCREENS[controls.view.label.type](controls);

async function watchProgress() {
  const { view } = work;
  const later = await call("next", visit).catch(() => null);
  if (!later || view !== work.view || isWaiting()) return;
  view.progress = later.progress;
  work.onShow();
  if (later.progress.reading) polling = setTimeout(watchProgress, 1000);
}

/** Lists stay where they were scrolled to, unless the screen is new. */
function redraw({ isNew = false } = {}) {
  const boxes = () => [...element("work").querySelectorAll(".scrolls")];
  const positions = isNew ? [] : boxes().map((box) => box.scrollTop);
  fill(element("work"), work.screen.draw()).dataset.kind = work.view.kind;
  boxes().forEach((box, place) => (box.scrollTop = positions[place] ?? 0));
  work.screen.settle?.(drawActions);
  drawActions();
  if (isNew && work.view.kind !== "reading") screenChanged();
}

/** The three buttons are the same on every screen, and never move. */
function drawActions() {
  const { screen, view, unanswered } = work;
  const primary = unanswered ? "Try again" : screen?.primary();
  fill(
    element("actions"),
    button("U", "Undo", () => press("u"), "", { disabled: !view }),
    button("S", screen?.secondary?.() ?? "Skip", () => press("s"), "", { disabled: !view?.offer }),
    button("Enter", primary ?? "Accept", () => press("Enter"), ".primary", { disabled: !primary }),
  );
}

function idleScreen(view) {
  const [title, advice] = idleText(view);
  const primary = view.kind === "reading" ? null : view.skipped ? "Show the skipped" : "Look again";
  return {
    draw: () => h("section.card.idle", {}, h("h2", {}, title), h("p", {}, advice)),
    press: (name) => (name === "Enter" && primary ? send("unskip") : false),
    primary: () => primary,
  };
}

function idleText({ kind, failure, mode, skipped, held }) {
  if (kind === "reading") return ["Reading the documents…", "This takes a few seconds."];
  if (failure) return ["Labelling cannot start", failure];
  if (skipped) return ["Only what you skipped is left", `You skipped ${counted(skipped, "time")} here.`];
  if (held) return ["Nothing is free here", "What remains may be open in another tab, or on a colleague's screen."];
  if (mode === "batch") return ["No batch is left here", "What remains has no near-duplicates. Label it one by one."];
  return ["Nothing is left to label here", "Everything has a label. `situs train` makes a model of them."];
}
