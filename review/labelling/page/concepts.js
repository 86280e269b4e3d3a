// Choosing a mention's concept from the vocabulary's candidates, or none.

import { call } from "./api.js";
import { clamp, fill, h, key, showDialog, when } from "./dom.js";

export function chooseConcept(text, chosen) {
  const input = h("input", {
    value: text,
    ariaLabel: "Search the vocabulary",
    autofocus: true,
    oninput: search,
    onkeydown,
  });
  const list = h("ul.concepts");
  const hint = h(
    "p.hint",
    {},
    "One that means the same, no broader and no narrower. ",
    key("↑"),
    key("↓"),
    key("Enter"),
  );
  const dialog = showDialog(`The concept of “${text}”`, [input, list, hint]);
  let [options, cursor] = [[], 0];

  async function search() {
    const query = input.value;
    try {
      const { concepts } = await call("concepts", { text: query });
      if (query !== input.value) return;
      [options, cursor] = [[...concepts, null], 0];
      draw();
    } catch (error) {
      fill(list, h("li", {}, error.message));
    }
  }

  function draw() {
    const row = (concept, place) =>
      h(
        `li${when(place === cursor, "cursor")}`,
        { onclick: () => choose(concept) },
        h("span", {}, concept?.name ?? "None of these"),
        h("small", {}, concept?.id),
      );
    fill(list, options.map(row));
  }

  function choose(concept) {
    dialog.close();
    chosen(concept);
  }

  function onkeydown(event) {
    if (!options.length || !["Enter", "ArrowUp", "ArrowDown"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === "Enter") return choose(options[cursor]);
    cursor = clamp(cursor + (event.key === "ArrowUp" ? -1 : 1), options.length);
    draw();
  }

  input.focus();
  search();
}
