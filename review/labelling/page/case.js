// A whole note: its operation and its facts, each with the sentences that are its evidence.

import { button, clamp, counted, h, key, reveal, say, titled, watchRows, when } from "./dom.js";
import { caption, documentCard, opinions } from "./passage.js";
import { matching, pick, procedureOptions } from "./pick.js";

const OPERATION = "procedure";
const NUMBER = /^\d{1,9}(\.\d{1,3})?$/;

export function caseScreen({ view, project, draft, save, redraw }) {
  /** By variable. It also keeps the answers to questions that the chosen operation does not ask. */
  const facts = (draft.facts ??= Object.fromEntries(view.label.facts.map((fact) => [fact.variable, { ...fact }])));
  const spans = view.sentences.map((words) => [words[0].start, words.at(-1).end]);
  let [cursor, scrolledTo] = [0, null];
  draft.seen ??= 0;

  const questions = () => ({
    [OPERATION]: { description: "The main operation." },
    ...project.questions[facts[OPERATION].value],
  });
  const rows = () =>
    Object.keys(questions()).map((variable) => (facts[variable] ??= { variable, value: null, evidence: null }));
  const chosen = () => rows()[cursor];
  const isEvidence = ([start, end], { evidence }) => evidence && start < evidence[1] && evidence[0] < end;
  const unseen = () => Math.max(rows().length - draft.seen, 0);

  function valueText({ variable, value }) {
    if (value === null) return variable === OPERATION ? "No operation" : "Not stated";
    return NUMBER.test(value) ? `${value} ${questions()[variable]?.unit ?? ""}` : titled(value);
  }

  /** The evidence was that of the old value. */
  function setValue(value) {
    const fact = chosen();
    if (value !== fact.value) Object.assign(fact, { value, evidence: null });
    say(value && !fact.evidence ? "Now click the sentence that says so, or move to it with ← and →." : "");
    redraw();
  }

  function chooseValue() {
    const { variable } = chosen();
    const { values, unit } = questions()[variable];
    const listed =
      variable === OPERATION
        ? procedureOptions(project.known)
        : values.map((value) => ({ value, text: titled(value) }));
    const among = matching([...listed, { value: null, text: valueText({ variable, value: null }) }]);
    const typed = (query) =>
      unit && NUMBER.test(query) ? [{ value: `${Number(query)}`, text: `${Number(query)} ${unit}` }] : [];
    const hint = unit ? `Type a number of ${unit}, or choose. ` : undefined;
    pick({
      title: titled(variable),
      hint,
      search: (query) => [...typed(query.trim()), ...among(query)],
      chosen: setValue,
    });
  }

  function setEvidence(span, extend) {
    const fact = chosen();
    if (fact.value === null) return say("Choose a value first.", true);
    const [start, end] = (extend && fact.evidence) || span;
    fact.evidence = [Math.min(start, span[0]), Math.max(end, span[1])];
    say("");
  }

  function moveEvidence(by, extend) {
    const from = spans[by < 0 ? "findIndex" : "findLastIndex"]((span) => isEvidence(span, chosen()));
    setEvidence(spans[clamp(from + by, spans.length)], extend);
  }

  function accept() {
    if (!unseen()) {
      const stated = rows().filter((fact) => fact.variable !== OPERATION && fact.value !== null);
      return save(
        { type: "case", facts: rows() },
        `Saved: ${valueText(facts[OPERATION])}, with ${counted(stated.length, "fact")}.`,
      );
    }
    cursor = draft.seen;
    redraw();
    document.querySelector(".facts .cursor").scrollIntoView({ block: "start" });
    redraw();
  }

  function press(name, shift) {
    const answer = { y: "yes", n: "no" }[name];
    if (name === "Enter") return accept();
    if (name === " ") return chooseValue();
    if (name === "x") return setValue(null);
    if (answer) return questions()[chosen().variable].values?.includes(answer) ? setValue(answer) : chooseValue();
    if (name === "ArrowUp" || name === "ArrowDown")
      cursor = clamp(cursor + (name === "ArrowUp" ? -1 : 1), rows().length);
    else if (name === "ArrowLeft" || name === "ArrowRight") moveEvidence(name === "ArrowLeft" ? -1 : 1, shift);
    else return false;
    redraw();
  }

  function factRow(fact, place) {
    const onclick = (event) => {
      cursor = place;
      redraw();
      if (event.target.closest("button")) chooseValue();
    };
    const lacksEvidence = fact.value !== null && !fact.evidence;
    return h(
      `li${when(place === cursor, "cursor")}`,
      { onclick },
      h("span", {}, titled(fact.variable)),
      lacksEvidence && h("small.doubt", {}, "no evidence"),
      button("", valueText(fact), null, fact.value === null ? ".quiet.unstated" : ".current"),
    );
  }

  function drawSentence(words, index) {
    const style =
      when(isEvidence(spans[index], chosen()), "asked") +
      when(
        rows().some((fact) => isEvidence(spans[index], fact)),
        "event",
      );
    const onclick = (event) => (setEvidence(spans[index], event.shiftKey), redraw());
    const text = words.map((word, place) => (place ? word.gap : "") + word.text).join("");
    return [words[0].gap, h(`span.word${style}`, { onclick }, text)];
  }

  /** Only where the labellers differ. */
  function disputed(label) {
    const valueIn = (other, variable) => other.facts.find((fact) => fact.variable === variable)?.value ?? null;
    const differs = (fact) =>
      Object.values(view.opinions).some((other) => valueIn(other, fact.variable) !== fact.value);
    return label.facts.filter(differs).map((fact) => `${titled(fact.variable)} = ${valueText(fact)}. `);
  }

  function draw() {
    const fact = chosen();
    const question = h(
      "section.card.question",
      {},
      h("div.heading", {}, caption(view)),
      h("p.verdict", {}, `${titled(fact.variable)} `, h("span.chip", {}, valueText(fact))),
      h("p.hint", {}, questions()[fact.variable].description),
      opinions(view, disputed),
    );
    const hint = ["Click the evidence, or move it with ", key("←"), key("→")];
    const keys = [
      key("↑"),
      key("↓"),
      " move. ",
      key("Space"),
      " chooses a value, or ",
      key("Y"),
      key("N"),
      ". ",
      key("X"),
      " is not stated.",
    ];
    const list = h("aside.card.facts", {}, h("ul.scrolls", {}, rows().map(factRow)), h("p.hint", {}, keys));
    return [h("div.column", {}, question, documentCard(view, drawSentence, hint)), list];
  }

  function settle(drawActions) {
    const place = `${cursor} ${chosen().evidence}`;
    if (place !== scrolledTo)
      [".document .asked", ".facts .cursor"].map((each) => reveal(document.querySelector(each)));
    scrolledTo = place;
    watchRows(document.querySelector(".facts ul"), draft, drawActions);
  }

  return { draw, press, settle, primary: () => (unseen() ? `Show ${counted(unseen(), "more fact")}` : "Save") };
}
