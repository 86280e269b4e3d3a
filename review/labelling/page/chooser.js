// Choosing an event's label: its type, then for an action its steps, and whether it is negated.

import { button, clamp, h, key, say, titled, when } from "./dom.js";

const TYPES = {
  ACTION: { key: "a", name: "Step" },
  P_ACTION: { key: "p", name: "Other action" },
  OBSERVATION: { key: "o", name: "Observation" },
  REPORT: { key: "r", name: "Report" },
  NOT_EVENT: { key: "x", name: "Not an event" },
};

export const NO_EVENT = { type: "event", event_type: "NOT_EVENT", steps: [], negated: false };

export function describe(label, procedure) {
  const steps = label.steps.map((id) => procedure.steps.find((step) => step.id === id)?.name ?? id);
  return titled(steps.join(" + ") || TYPES[label.event_type].name) + (label.negated ? " (negated)" : "");
}

export const same = (one, other) =>
  one.event_type === other.event_type && one.negated === other.negated && `${one.steps}` === `${other.steps}`;

export const chip = (label, procedure) =>
  label ? h(`span.chip.${label.event_type}`, {}, describe(label, procedure)) : h("span.chip.NOT_EVENT", {}, "No step");

/** The screen shows `current`, and nothing else is ever passed to `chosen`. It keeps its label in `draft`. */
export class Chooser {
  /** While steps are asked for: the `ticked` places, a `cursor`, whether it `counts` too, and the digits `typed`. */
  asking = null;

  constructor({ procedure, draft, chosen, redraw }) {
    Object.assign(this, { steps: procedure.steps, draft, chosen, redraw });
  }

  /** Null while steps are asked for and none is chosen. */
  get current() {
    const { label } = this.draft;
    if (!this.asking) return { ...label, negated: label.negated && label.event_type !== "NOT_EVENT" };
    const { ticked, cursor, counts } = this.asking;
    const steps = this.steps.filter((_, at) => ticked.has(at) || (counts && at === cursor)).map(({ id }) => id);
    return steps.length && !this.isMistyped ? { ...label, event_type: "ACTION", steps } : null;
  }

  get isMistyped() {
    return Boolean(this.asking?.typed) && !this.steps[Number(this.asking.typed) - 1];
  }

  press(name) {
    const type = Object.keys(TYPES).find((each) => TYPES[each].key === name);
    if (type) this.pickType(type);
    else if (name === "n") this.draft.label = { ...this.draft.label, negated: !this.draft.label.negated };
    else if (/^\d$/.test(name)) this.type(name);
    else if (!this.asking) return false;
    else if (name === "ArrowUp" || name === "ArrowDown") this.point(this.asking.cursor + (name === "ArrowUp" ? -1 : 1));
    else if (name === " " || name === "+") this.isMistyped || this.tick(this.asking.cursor);
    else if (name === "Enter") this.settle();
    else if (name === "Escape" || name === "Backspace") this.asking = null;
    else return false;
    this.redraw();
  }

  pickType(type) {
    if (type === "ACTION") return this.ask();
    const { label } = this.draft;
    this.asking = null;
    this.draft.label = { ...label, event_type: type, steps: [], negated: label.negated && type !== "NOT_EVENT" };
    this.settle();
  }

  /** It starts from the label's own steps, which the first other choice replaces. */
  ask() {
    const own = this.steps.flatMap((step, place) => (this.draft.label.steps.includes(step.id) ? [place] : []));
    this.asking ??= { ticked: new Set(own), isUntouched: true, cursor: own[0] ?? 0, counts: false, typed: "" };
  }

  point(place, { counts = true, typed = "" } = {}) {
    this.ask();
    if (this.asking.isUntouched) this.asking.ticked.clear();
    Object.assign(this.asking, { cursor: clamp(place, this.steps.length), counts, typed, isUntouched: false });
  }

  /** "1" then "2" is step 12. A digit that follows a number of full length starts another. */
  type(digit) {
    const before = this.asking?.typed ?? "";
    const typed = before.length < Math.max(2, `${this.steps.length}`.length) ? before + digit : digit;
    this.point(Number(typed) - 1, { typed });
    this.asking.counts = !this.isMistyped;
    say(this.isMistyped ? `There is no step ${typed}.` : "", true);
  }

  tick(place) {
    this.point(place, { counts: false });
    if (!this.asking.ticked.delete(place)) this.asking.ticked.add(place);
  }

  settle() {
    const label = this.current;
    if (!label) return say("Choose a step first, or press Esc.", true);
    [this.asking, this.draft.label] = [null, label];
    this.chosen(label);
  }

  drawTypes() {
    const shown = this.asking ? "ACTION" : this.draft.label.event_type;
    const types = Object.entries(TYPES).map(([type, { key, name }]) =>
      button(key.toUpperCase(), name, () => this.press(key), `.${type}${when(type === shown, "current")}`),
    );
    const negation = button("N", "Negated", () => this.press("n"), "", { ariaPressed: this.draft.label.negated });
    return h("div.buttons.types", {}, types, negation);
  }

  drawStep(step, place) {
    const onclick = (event) => {
      if (event.shiftKey || event.target.closest("label")) {
        event.preventDefault();
        this.tick(place);
      } else {
        this.point(place);
        this.settle();
      }
      this.redraw();
    };
    const checked = Boolean(this.asking?.ticked.has(place) && !this.asking.isUntouched);
    const box = h("input", { type: "checkbox", checked, tabIndex: -1, ariaLabel: `Several steps: ${step.name}` });
    const isAtCursor = place === this.asking?.cursor && !this.isMistyped;
    return h(
      `li${when(this.current?.steps.includes(step.id), "marked")}${when(isAtCursor, "cursor")}`,
      { onclick, title: step.description },
      key(place + 1),
      h("span", {}, step.name),
      h("small", {}, step.id),
      h("label.tick", { title: "One of several steps" }, box),
    );
  }

  drawSteps() {
    const step = this.steps[this.asking?.cursor] ?? this.steps.find(({ id }) => id === this.draft.label.steps[0]);
    const hint = this.asking
      ? [key("Enter"), " chooses. ", key("Space"), " ticks, to add another."]
      : "Type a step's number, or click it. Tick the boxes for several.";
    const cancel = this.asking && button("Esc", "Cancel", () => this.press("Escape"), ".quiet");
    return h(
      `aside.card.steps${when(this.asking, "asking")}`,
      {},
      h("div.heading", {}, h("h2", {}, this.asking ? "Which step?" : "Steps"), cancel),
      h("ol.scrolls", {}, this.steps.map(this.drawStep, this)),
      h("p.description", {}, step?.description),
      h("p.hint", {}, hint),
    );
  }
}
