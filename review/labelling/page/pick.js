// A dialog in which one of many things is chosen by typing a part of its name.

import { clamp, fill, h, key, reveal, showDialog, titled, when } from "./dom.js";
import { screenChanged } from "./gate.js";

/** A `search` among fixed options: first by the starts of their words, then by any part, then by their synonyms. */
export function matching(options) {
  return (query) => {
    const words = query.toLowerCase().split(/\s+/);
    const holds = (text, lead = "") => words.every((word) => ` ${text.toLowerCase()}`.includes(lead + word));
    const tests = [
      ({ text }) => holds(text, " "),
      ({ text }) => holds(text),
      ({ synonyms }) => synonyms?.some((each) => holds(each, " ")),
    ];
    return [...new Set(tests.flatMap((test) => options.filter(test)))];
  };
}

export const procedureOptions = (procedures) =>
  procedures.map(({ name, synonyms }) => ({ value: name, text: titled(name), synonyms }));

/** `search` gives options for a query, each with a `value`, a `text` and a `note`. Closing the dialog chooses nothing. */
export function pick({ title, query = "", hint = "Type to search. ", search, chosen }) {
  const input = h("input", { value: query, ariaLabel: "Search", autofocus: true, oninput: update, onkeydown });
  const list = h("ul.options.scrolls");
  const dialog = showDialog(title, [input, list, h("p.hint", {}, hint, key("↑"), key("↓"), key("Enter"))]);
  let [options, cursor] = [[], 0];

  async function update() {
    const asked = input.value;
    // The list that is left from an earlier query cannot be chosen from.
    list.inert = true;
    try {
      const found = await search(asked);
      if (asked !== input.value) return;
      [options, cursor, list.inert] = [found, 0, false];
      draw();
    } catch (error) {
      fill(list, h("li", {}, error.message));
    }
  }

  function draw() {
    const row = (option, place) =>
      h(
        `li${when(place === cursor, "cursor")}`,
        { onclick: (event) => event.detail <= 1 && choose(option) },
        h("span", {}, option.text),
        h("small", {}, option.note),
      );
    fill(list, options.length ? options.map(row) : h("li", {}, "Nothing matches."));
    reveal(list.querySelector(".cursor"));
  }

  function choose(option) {
    dialog.close();
    screenChanged();
    chosen(option.value);
  }

  function onkeydown(event) {
    if (!["Enter", "ArrowUp", "ArrowDown"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (list.inert || !options.length) return;
    if (event.key === "Enter") return event.repeat || choose(options[cursor]);
    cursor = clamp(cursor + (event.key === "ArrowUp" ? -1 : 1), options.length);
    draw();
  }

  input.focus();
  input.select();
  update();
}
