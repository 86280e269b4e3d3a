// The frame of the page: who is labelling, in which mode, and the keys that work everywhere.

import { call } from "./api.js";
import { batchScreen } from "./batch.js";
import { button, fill, h, showDialog } from "./dom.js";
import { showFigures } from "./figures.js";
import { showGuidelines } from "./guidelines.js";
import { sentenceScreen } from "./sentence.js";
import { wordScreen } from "./word.js";

const element = (id) => document.getElementById(id);
const visit = { who: sessionStorage.getItem("who"), procedure: null, mode: "active" };
let project, view, screen, polling;
let busy = false;

const procedure = () => project.procedures.find((each) => each.name === visit.procedure);

function say(text, isError = false) {
  fill(element("status"), text).className = isError ? "error" : "";
}

async function send(name, body = {}, done = "") {
  if (busy) return;
  busy = document.body.ariaBusy = true;
  clearTimeout(polling);
  try {
    show(await call(name, { ...visit, offer: view?.offer, ...body }));
    say(view.failure ?? done, Boolean(view.failure));
  } catch (error) {
    if (error.status === 409) await call("next", visit).then(show, () => {});
    say(error.message, true);
  } finally {
    busy = document.body.ariaBusy = false;
  }
}

function show(next) {
  view = next;
  if (view.offer && view.reason !== "LABELLER") visit.mode = view.kind === "batch" ? "batch" : "active";
  const controls = {
    view,
    procedure: procedure(),
    say,
    redraw,
    decide: (answer, done) => send("decide", answer, done),
    openLine: (line) => send("open", { line }),
    buttons: () => [button("S", "Skip", actions.s), button("U", "Undo", actions.u)],
  };
  const single = project.job === "notes" ? wordScreen : sentenceScreen;
  screen = { single, batch: batchScreen, reading: idleScreen, empty: idleScreen }[view.kind](controls);
  if (!view.offer && view.progress.reading) polling = setTimeout(() => send("next"), 400);
  drawHeader();
  redraw();
}

function redraw() {
  fill(element("work"), screen.draw()).dataset.kind = view.kind;
  screen.settle?.();
}

function idleScreen() {
  const [title, advice] = view.progress.reading
    ? ["Reading the documents…", "This takes a few seconds."]
    : view.failure
      ? ["Labelling cannot start", view.failure]
      : visit.mode === "batch"
        ? ["No batch is left here", "What remains has no near-duplicates. Press B to label one by one."]
        : [
            "Nothing is left to label here",
            "Everything has a label or was skipped. `situs train` makes a model of them.",
          ];
  const undo = !view.progress.reading && button("U", "Undo", actions.u);
  return { draw: () => h("section.card.idle", {}, h("h2", {}, title), h("p", {}, advice), undo), press: () => false };
}

function drawHeader() {
  const { labelled, total, pool, pools, reading } = view.progress;
  const mode = (name, text) =>
    Object.assign(
      button("", text, () => setMode(name)),
      { ariaPressed: visit.mode === name },
    );
  fill(element("modes"), mode("active", "One by one"), mode("batch", "In batches"), h("kbd", { title: "Switch" }, "B"));
  fill(
    element("progress"),
    h("progress", { max: total || 1, value: labelled, ariaLabel: "Progress" }),
    h("span", {}, `${labelled.toLocaleString("en")} of about ${total.toLocaleString("en")} labelled`),
    pools > 1 &&
      button("M", reading ? "Reading the next set…" : `Set ${pool} of ${pools}: move on`, actions.m, ".quiet"),
  );
  fill(
    element("tools"),
    button("F", "Figures", actions.f, ".quiet"),
    button("G", "Guidelines", actions.g, ".quiet"),
    button("", visit.who, askName, ".quiet.who"),
  );
}

function setMode(mode) {
  if (busy) return;
  visit.mode = mode;
  send("next");
}

const actions = {
  s: () => view.offer && send("skip", {}, "Skipped."),
  u: () => send("undo", {}, "Undone."),
  b: () => setMode(visit.mode === "batch" ? "active" : "batch"),
  m: () => view.progress.pools > 1 && send("move-on"),
  g: () => showGuidelines(procedure()),
  f: () =>
    call("figures", visit).then(
      (found) => showFigures(found, procedure()),
      (error) => say(error.message, true),
    ),
};

function onKey(event) {
  if (!screen || element("dialog").open || event.ctrlKey || event.metaKey || event.altKey) return;
  // A dialog that has just closed keeps the focus for a moment, and its controls must not swallow the next key.
  const pressesButton = event.target.matches("button:not(dialog *)") && ["Enter", " "].includes(event.key);
  if (pressesButton || event.target.matches("select")) return;
  const name = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  // A key that is held down, or pressed before the next item shows, must not label what nobody has seen.
  const unseen = busy || (event.repeat && !name.startsWith("Arrow"));
  if (unseen) return event.key === "Tab" || event.preventDefault();
  if (screen.press(name, event.shiftKey) === false) {
    if (!Object.hasOwn(actions, name)) return;
    actions[name]();
  }
  event.preventDefault();
}

function askName() {
  const input = h("input", { value: visit.who ?? localStorage.getItem("who") ?? "", maxLength: 80, autofocus: true });
  const start = (event) => {
    event.preventDefault();
    if (!input.value.trim()) return;
    visit.who = input.value.trim();
    for (const storage of [sessionStorage, localStorage]) storage.setItem("who", visit.who);
    element("dialog").close();
    document.activeElement.blur();
    send("next");
  };
  const explanation = h("p", {}, "Each label records who gave it. Use the same name every time.");
  const form = h(
    "form",
    { onsubmit: start },
    h("label", {}, "Your name", input),
    button("Enter", "Start", start, ".primary"),
  );
  showDialog("Who is labelling?", [explanation, form], Boolean(visit.who)).onclose = () => visit.who || askName();
}

async function start() {
  project = await call("project");
  const choice = element("procedure");
  fill(
    choice,
    project.procedures.map(({ name }) => h("option", { value: name }, name.replaceAll("_", " "))),
  );
  choice.hidden = !project.procedures.length;
  visit.procedure = choice.value || null;
  choice.onchange = () => {
    if (busy) return (choice.value = visit.procedure);
    visit.procedure = choice.value;
    choice.blur();
    send("next");
  };
  fill(
    element("notices"),
    project.notices.map((notice) => h("p.warning", {}, notice)),
  );
  document.addEventListener("keydown", onKey);
  if (visit.who) send("next");
  else askName();
}

start().catch((error) => say(error.message, true));
