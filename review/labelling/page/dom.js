// Every node of the page is made here. A string only ever becomes a text node, so a note's text is never markup.

export function h(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = Object.assign(document.createElement(name), properties);
  node.classList.add(...classes.filter(Boolean));
  return fill(node, ...children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

/** A class for `h`, if the condition holds. */
export const when = (condition, name) => (condition ? `.${name}` : "");

export const key = (name) => h("kbd", {}, name);

export function button(shortcut, text, onclick, classes = "", properties = {}) {
  // A click leaves no focus behind, or the next Enter would press the same button again.
  const onmousedown = (event) => event.preventDefault();
  return h(
    `button${classes}`,
    { type: "button", onclick, onmousedown, ...properties },
    shortcut && key(shortcut),
    h("span", {}, text),
  );
}

export const element = (id) => document.getElementById(id);

export function say(text, isError = false) {
  fill(element("status"), text).className = isError ? "error" : "";
}

export const titled = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
export const percent = (part, whole) => (whole ? `${((100 * part) / whole).toFixed(1)}%` : "–");
export const clamp = (number, length) => Math.max(0, Math.min(number, length - 1));

/** Scroll a box, and not the page, to one of its elements that is out of view. */
export function reveal(node) {
  const box = node?.closest(".scrolls");
  if (!box) return;
  const [inner, outer] = [node.getBoundingClientRect(), box.getBoundingClientRect()];
  if (outer.top <= inner.top && inner.bottom <= outer.bottom) return;
  box.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
}

/** Keep in `draft.seen` how many of a list's rows have been scrolled into view. */
export function watchRows(list, draft, onScroll) {
  const count = () => {
    const { bottom } = list.getBoundingClientRect();
    const isAbove = (row) => row.getBoundingClientRect().bottom <= bottom + 8 || row.matches(".cursor");
    draft.seen = Math.max(draft.seen, [...list.children].findLastIndex(isAbove) + 1);
  };
  list.onscroll = () => (count(), onScroll());
  count();
}

export function showDialog(title, content, closable = true) {
  const dialog = element("dialog");
  dialog.oncancel = (event) => closable || event.preventDefault();
  fill(
    dialog,
    h("div.heading", {}, h("h2", {}, title), closable && button("Esc", "Close", () => dialog.close())),
    content,
  );
  if (!dialog.open) dialog.showModal();
  return dialog;
}
