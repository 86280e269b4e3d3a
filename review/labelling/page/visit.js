// What outlasts a reload: who is labelling what, the tab's id, and the unsaved edits of each offer.

import { randomId } from "./api.js";

const DRAFTS_KEPT = 200;

// It is in the storage only between two loads, since a duplicated tab gets a copy of the storage.
const kept = JSON.parse(sessionStorage.getItem("kept")) ?? { tab: randomId(), drafts: [] };
const drafts = new Map(kept.drafts);
const forget = () => sessionStorage.removeItem("kept");
forget();
addEventListener("pageshow", forget);
addEventListener("pagehide", () =>
  sessionStorage.setItem("kept", JSON.stringify({ tab: kept.tab, drafts: [...drafts].slice(-DRAFTS_KEPT) })),
);

export const visit = { who: sessionStorage.getItem("who"), tab: kept.tab, procedure: null, mode: "active" };

/** A plain object in which a screen keeps its edits. */
export function draftOf(offer) {
  if (!drafts.has(offer)) drafts.set(offer, {});
  return drafts.get(offer);
}

export const readAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function writeAddress() {
  const { procedure, mode } = visit;
  history.replaceState(null, "", `#${new URLSearchParams({ ...(procedure && { procedure }), mode })}`);
}
