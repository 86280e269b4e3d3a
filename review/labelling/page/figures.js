// Accuracy in each mode, the steps that each has labelled, and the labellers' agreement.

import { h, percent, showDialog } from "./dom.js";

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

function accuracy(modes, procedure) {
  const rows = Object.entries(modes).filter(([mode, tally]) => mode !== "marked" || tally.labels);
  return table(
    ["", "Decisions", "Labels", ...(procedure ? ["Type right", "Step right"] : ["Right as suggested"])],
    rows.map(([mode, tally]) => [
      MODES[mode],
      number(tally.decisions),
      number(tally.labels),
      percent(tally.right, tally.judged),
      ...(procedure ? [percent(tally.right_steps, tally.actions)] : []),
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

export function showFigures({ modes, agreements }, procedure) {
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
    procedure && [h("h3", {}, "Steps labelled in each mode"), stepChart(modes, procedure)],
    h("h3", {}, "Agreement"),
    agreed.length
      ? table(["", "Items in common", "Same label", "Cohen's kappa"], agreed)
      : h("p.hint", {}, "When a colleague labels too, one item in ten goes to both of you."),
  ]);
}
