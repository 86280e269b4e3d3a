// The pages work without this script. It shows what was found, searches when a menu changes, and keeps the token off paper.
// It runs before the page is drawn, so that even a page that is printed at once has no token.

addEventListener("DOMContentLoaded", () => {
  document.getElementById("print").addEventListener("click", () => print());

  const found = document.querySelector("u.found");
  if (found && !location.hash && found.getBoundingClientRect().bottom > innerHeight) found.scrollIntoView({ block: "center" });

  // Arrow keys change a closed menu too, so someone at the keyboard searches with the button.
  let usesKeys = false;
  addEventListener("keydown", () => (usesKeys = true));
  addEventListener("pointerdown", () => (usesKeys = false));
  for (const menu of document.querySelectorAll(".search select")) {
    menu.addEventListener("change", () => usesKeys || menu.form.requestSubmit());
  }
});

// A browser prints the page's address in the margin, and a PDF keeps its links. Both have the token.
addEventListener("beforeprint", () => {
  const address = location.href;
  const links = [...document.querySelectorAll("a[href]")].map((link) => [link, link.getAttribute("href")]);
  for (const [link] of links) link.removeAttribute("href");
  history.replaceState(null, "", location.pathname);
  const restore = () => {
    for (const [link, href] of links) link.setAttribute("href", href);
    history.replaceState(null, "", address);
  };
  addEventListener("afterprint", restore, { once: true });
});
