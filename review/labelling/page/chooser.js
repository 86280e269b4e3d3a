// Choosing an event's label: its type, then for an action its steps, and whether it is negated.

import { button, clamp, h, key, when } from "./dom.js";

export const TYPES = {
  ACTION: { key: "a", name: "Step" },
  P_ACTION: { key: "p", name: "Other action" },
  OBSERVATION: { key: "o", name: "Observation" },
  REPORT: { key: "r", name: "Report" },
  NOT_EVENT: { key: "x", name: "Not an event" },
};

export const NO_EVENT = { type: "event", event_type: "NOT_EVENT", steps: [], negated: false };

export function describe(label, procedure) {
  const steps = label.steps.map((id) => procedure.steps.find((step) => step.id === id)?.name ?? id);
  const name = steps.join(" + ") || TYPES[label.event_type].name;
  return name[0].toUpperCase() + name.slice(1) + (label.negated ? " (negated)" : "");
}

export const chip = (label, procedure) => h(`span.chip.${label.event_type}`, {}, describe(label, procedure));

/** `chosen` is called with the label once its type, and any steps, are settled. */
export class Chooser {
  constructor(procedure, label, chosen, redraw) {
    Object.assign(this, { steps: procedure.steps, label, chosen, redraw });
    this.asking = false;
  }

  press(name) {
    const type = Object.keys(TYPES).find((each) => TYPES[each].key === name);
    if (type) this.pickType(type);
    else if (name === "n") this.negate();
    else if (/^\d$/.test(name)) this.type(name);
    else if (!this.asking) return false;
    else if (name === "ArrowUp" || name === "ArrowDown") this.point(this.cursor + (name === "ArrowUp" ? -1 : 1));
    else if (name === " " || name === "+") this.tick(this.cursor);
    else if (name === "Enter") this.pickStep(this.cursor);
    else if (name === "Escape") this.asking = false;
    else return false;
    this.redraw();
  }

  pickType(type) {
    if (type === "ACTION") return this.ask();
    this.settle({ event_type: type, steps: [], negated: this.label.negated && type !== "NOT_EVENT" });
  }

  negate() {
    this.label = { ...this.label, negated: !this.label.negated };
  }

  /** The label as it can be saved. */
  get current() {
    return { ...this.label, negated: this.label.negated && this.label.event_type !== "NOT_EVENT" };
  }

  ask() {
    if (this.asking) return;
    this.asking = true;
    this.ticked = new Set();
    this.point(this.steps.findIndex((step) => step.id === this.label.steps[0]));
  }

  point(place, typed = "") {
    this.cursor = clamp(place, this.steps.length);
    this.typed = typed;
  }

  /** "1" then "2" is step 12 where there is one, and else step 2. */
  type(digit) {
    this.ask();
    const typed = Number(this.typed + digit) <= this.steps.length ? this.typed + digit : digit;
    this.point(Number(typed) - 1, typed);
  }

  tick(place) {
    this.ask();
    if (!this.ticked.delete(place)) this.ticked.add(place);
    this.point(place);
  }

  pickStep(place) {
    const places = new Set([...(this.asking ? this.ticked : []), place]);
    this.settle({ event_type: "ACTION", steps: this.steps.filter((_, at) => places.has(at)).map((step) => step.id) });
  }

  settle(changes) {
    this.asking = false;
    this.label = { ...this.label, ...changes };
    this.chosen(this.label);
  }

  /** A handler that draws the page again afterwards. */
  then(action) {
    return (event) => {
      action(event);
      this.redraw();
    };
  }

  drawTypes() {
    const shown = this.asking ? "ACTION" : this.label.event_type;
    const types = Object.entries(TYPES).map(([type, { key, name }]) =>
      button(
        key.toUpperCase(),
        name,
        this.then(() => this.pickType(type)),
        `.${type}${when(type === shown, "current")}`,
      ),
    );
    const negation = button(
      "N",
      "Negated",
      this.then(() => this.negate()),
    );
    return h("div.buttons.types", {}, types, Object.assign(negation, { ariaPressed: this.label.negated }));
  }

  drawSteps() {
    const rows = this.steps.map((step, place) => {
      const marked = this.asking ? this.ticked.has(place) : this.label.steps.includes(step.id);
      const onclick = this.then((event) => (event.shiftKey ? this.tick(place) : this.pickStep(place)));
      const row = `li${when(marked, "marked")}${when(this.asking && place === this.cursor, "cursor")}`;
      return h(
        row,
        { onclick, title: step.description },
        key(place + 1),
        h("span", {}, step.name),
        h("small", {}, step.id),
      );
    });
    const step = this.steps[this.asking ? this.cursor : this.steps.findIndex(({ id }) => id === this.label.steps[0])];
    const hint = this.asking
      ? [key("Enter"), " chooses, ", key("Space"), " keeps it and lets you add another, ", key("Esc"), " goes back."]
      : "Type a step's number, or click it. Shift-click for several.";
    return h(
      `aside.card.steps${when(this.asking, "asking")}`,
      {},
      h("h2", {}, this.asking ? "Which step?" : "Steps"),
      h("ol.scrolls", {}, rows),
      h("p.description", {}, step?.description),
      h("p.hint", {}, hint),
    );
  }
}
