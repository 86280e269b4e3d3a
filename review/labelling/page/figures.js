// Accuracy in each mode, the steps that each has labelled, and the labellers' agreement.

import { describe } from "./chooser.js";
import { button, h, percent, showDialog } from "./dom.js";

const MODES = { active: "One by one", batch: "In batches", marked: "Chosen by you" };
const number = (value) => value.toLocaleString("en");

function table(headings, rows) {
  const row = (cells, tag) =>
    h(
      "tr",
      {},
      cells.map((cell) => h(tag, {}, cell)),
    );
  return h(
    "table",
    {},
    row(headings, "th"),
    rows.map((cells) => row(cells, "td")),
  );
}

function accuracy(modes, ofEvents) {
  const rows = Object.entries(modes).filter(([mode, tally]) => mode !== "marked" || tally.labels);
  return table(
    ["", "Decisions", "Labels", "Right as suggested", ...(ofEvents ? ["Type right", "Step right"] : [])],
    rows.map(([mode, tally]) => [
      MODES[mode],
      number(tally.decisions),
      number(tally.labels),
      percent(tally.right, tally.judged),
      ...(ofEvents ? [percent(tally.right_types, tally.judged), percent(tally.right_steps, tally.actions)] : []),
    ]),
  );
}

/** The paper's Figure 2. Each mode has a scale of its own, since batches label a hundred times as much. */
function stepChart(modes, procedure) {
  const bar = (mode, id) => {
    const count = modes[mode].steps[id] ?? 0;
    const length = h(`span.bar.${mode}`);
    length.style.width = `${(70 * count) / Math.max(1, ...Object.values(modes[mode].steps))}%`;
    return [length, number(count)];
  };
  const rows = procedure.steps.map(({ id, name }) => [name, bar("active", id), bar("batch", id)]);
  return Object.assign(table(["", MODES.active, MODES.batch], rows), { className: "chart" });
}

function disputed(disagreement, procedure, settle) {
  const [before, item, after] = disagreement.excerpt;
  const said = ([who, label]) => (label.type === "event" ? `${who}: ${describe(label, procedure)}` : who);
  const onclick = (event) => {
    event.target.closest("dialog").close();
    settle(disagreement);
  };
  const opinions = h("small", {}, Object.entries(disagreement.labels).map(said).join(" · "));
  return h("li", { onclick }, h("p", {}, before, h("mark", {}, item), after, opinions), button("", "Settle", null));
}

export function showFigures({ modes, agreements, disagreements }, procedure, settle) {
  const agreed = agreements.map(({ labellers, items, same, kappa }) => [
    labellers.join(" and "),
    number(items),
    percent(same, items),
    kappa?.toFixed(2) ?? "–",
  ]);
  showDialog("Figures", [
    h("h3", {}, "How often the suggestion was right"),
    accuracy(modes, procedure),
    h(
      "p.hint",
      {},
      "Items asked one by one are chosen for being hard, and batches for being easy. The model's accuracy on new documents lies between the two.",
    ),
    h("h3", {}, "Agreement"),
    agreed.length
      ? table(["", "Items in common", "Same label", "Cohen's kappa"], agreed)
      : h("p.hint", {}, "When a colleague labels too, one item in ten goes to both of you."),
    disagreements.length > 0 && [
      h("h3", {}, "Disagreements to settle"),
      h(
        "ul.disputed",
        {},
        disagreements.map((each) => disputed(each, procedure, settle)),
      ),
    ],
    procedure && [h("h3", {}, "Steps labelled in each mode"), stepChart(modes, procedure)],
  ]);
}
