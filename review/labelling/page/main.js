// The frame of the page: who is labelling what, in which mode, and the way of keys and clicks to the screen.

import { call } from "./api.js";
import { button, counted, element, fill, h, say, showDialog, titled } from "./dom.js";
import { showFigures } from "./figures.js";
import { admitsClick, isShut, isWaiting } from "./gate.js";
import { showGuidelines } from "./guidelines.js";
import { matching, pick, procedureOptions } from "./pick.js";
import { readAddress, visit } from "./visit.js";
import { press, procedure, send, work } from "./work.js";

const MODES = { active: "One by one", batch: "In batches", facts: "Facts" };
const NO_OPERATION = "No operation found";

/** These save nothing, and so need not wait for a screen to be seen. */
const commands = {
  b: () => switchTo(visit.mode === "batch" ? "active" : "batch"),
  k: () => modes().includes("facts") && switchTo(visit.mode === "facts" ? "active" : "facts"),
  m: () => work.view?.progress.pools > 1 && send("move-on"),
  g: () => showGuidelines(visit.mode, procedure()),
  f: () =>
    call("figures", visit).then(
      (found) => showFigures(found, visit.mode === "facts" ? null : procedure(), settle),
      (error) => say(error.message, true),
    ),
  "/": () => work.project.procedures.length && chooseProcedure(),
};

const settle = ({ document, start }) => send("open", { document, offset: start, settle: true });

const modes = () => Object.keys(MODES).filter((mode) => mode !== "facts" || work.project.job === "notes");

/** A note with no operation has no words to label. */
const switchTo = (mode) =>
  send("next", { mode, procedure: visit.procedure ?? (mode === "facts" ? null : firstProcedure()) });
const firstProcedure = () => work.project.procedures[0]?.name ?? null;

function chooseProcedure() {
  const { procedures, counts } = work.project;
  const options = [...procedureOptions(procedures), ...(counts[""] ? [{ value: null, text: NO_OPERATION }] : [])];
  pick({
    title: "Which procedure?",
    search: matching(options.map((each) => ({ ...each, note: counted(counts[each.value ?? ""] ?? 0, "note") }))),
    chosen: (procedure) => send("next", { procedure, mode: procedure ? visit.mode : "facts" }),
  });
}

function drawHeader() {
  const { labelled, total, pool, pools, reading } = work.view.progress;
  const modeButton = (mode) =>
    button({ batch: "B", facts: "K" }[mode], MODES[mode], () => switchTo(mode), "", {
      ariaPressed: visit.mode === mode,
    });
  const name = titled(visit.procedure ?? NO_OPERATION);
  fill(element("procedure"), work.project.job === "notes" && button("/", `${name} ▾`, commands["/"]));
  fill(element("modes"), modes().map(modeButton));
  fill(
    element("progress"),
    h("progress", { max: total || 1, value: labelled, ariaLabel: "Progress" }),
    total !== null && h("span", {}, `${labelled.toLocaleString("en")} of about ${total.toLocaleString("en")} labelled`),
    pools > 1 && button("M", reading ? "Reading a set…" : `Set ${pool} of ${pools}: move on`, commands.m, ".quiet"),
  );
  fill(
    element("tools"),
    button("F", "Figures", commands.f, ".quiet"),
    button("G", "Guidelines", commands.g, ".quiet"),
    button("", visit.who, () => askName(() => send("next")), ".quiet.who"),
  );
}

function onKey(event) {
  if (element("dialog").open || event.ctrlKey || event.metaKey || event.altKey) return;
  // A dialog that has just closed keeps the focus for a moment, and its controls must not swallow the next key.
  if (event.target.matches("button:not(dialog *)") && ["Enter", " "].includes(event.key)) return;
  const name = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (event.key.length > 1 && !/^(Arrow|Enter|Escape|Backspace)/.test(name)) return;
  event.preventDefault();
  if (isWaiting() || (event.repeat && !name.startsWith("Arrow"))) return;
  if (Object.hasOwn(commands, name)) commands[name]();
  else if (!isShut() || name === "u") press(name, event.shiftKey);
}

function onClick(event) {
  if (admitsClick(event) || !event.target.closest("main, footer")) return;
  event.stopPropagation();
  event.preventDefault();
}

function askName(then) {
  const input = h("input", { value: visit.who ?? localStorage.getItem("who") ?? "", maxLength: 80, autofocus: true });
  const start = (event) => {
    event.preventDefault();
    if (!input.value.trim()) return;
    visit.who = input.value.trim();
    for (const storage of [sessionStorage, localStorage]) storage.setItem("who", visit.who);
    element("dialog").close();
    document.activeElement.blur();
    then();
  };
  const explanation = h("p", {}, "Each label records who gave it. Use the same name every time.");
  const form = h(
    "form",
    { onsubmit: start },
    h("label", {}, "Your name", input),
    button("Enter", "Start", start, ".primary"),
  );
  const dialog = showDialog("Who is labelling?", [explanation, form], Boolean(visit.who));
  dialog.onclose = () => visit.who || askName(then);
}

/** The address holds the procedure and the mode, or a document and an offset to open. */
async function followAddress() {
  const { procedure, mode, document, offset } = readAddress();
  const names = work.project.procedures.map(({ name }) => name);
  visit.mode = modes().includes(mode) ? mode : "active";
  visit.procedure = names.includes(procedure)
    ? procedure
    : visit.mode === "facts" && !document
      ? null
      : firstProcedure();
  if (document === undefined) return send("next");
  await send("open", { document, offset: Math.trunc(offset) || 0 });
  if (!work.view) await send("next", {}, () => "The link's document could not be opened, so here is another.");
}

async function start() {
  work.project = await call("project");
  work.onShow = drawHeader;
  fill(
    element("notices"),
    work.project.notices.map((notice) => h("p.warning", {}, notice)),
  );
  document.addEventListener("keydown", onKey);
  document.addEventListener("click", onClick, { capture: true });
  addEventListener("hashchange", () => visit.who && followAddress());
  if (visit.who) followAddress();
  else askName(followAddress);
}

start().catch((error) => say(error.message, true));
