"use strict";

// The steps of a section as the form has them now, each with its fate: "keep", "drop" or another step's id.
function readForm(section) {
  return [...section.querySelectorAll(".step")].map((row) => {
    const step = JSON.parse(row.dataset.step);
    const name = row.querySelector(".name").value.trim();
    step.name = /[\p{L}\p{N}]/u.test(name) ? name : step.name;
    step.importance = row.querySelector(".importance").value;
    return { row, step, fate: row.querySelector(".fate").value };
  });
}

// The step that this one ends up in, or null if it is dropped. Of steps merged in a circle, the first stays.
function home(entry, entries) {
  const path = [];
  while (entry.fate !== "keep" && !path.includes(entry)) {
    if (entry.fate === "drop") return null;
    path.push(entry);
    entry = entries.find((other) => other.step.id === entry.fate);
  }
  return entry.fate === "keep" ? entry : entries.find((each) => path.slice(path.indexOf(entry)).includes(each));
}

function merge(step, other) {
  for (const [word, weight] of Object.entries(other.words)) {
    step.words[word] = Object.hasOwn(step.words, word) ? Math.max(weight, step.words[word]) : weight;
  }
  step.anatomy = [...new Set([...step.anatomy, ...other.anatomy])];
  step.description = `${step.description} ${other.description}`.trim().slice(0, 2000);
  step.place = Math.round(50 * (step.place + other.place)) / 100;
}

function approvedSteps(entries) {
  const kept = entries.filter((entry) => home(entry, entries) === entry).map((entry) => entry.step);
  for (const entry of entries) {
    const target = home(entry, entries);
    if (target && target !== entry) merge(target.step, entry.step);
  }
  for (const step of kept) step.swaps = step.swaps.filter((id) => kept.some((other) => other.id === id));
  return kept;
}

// TOML writes numbers, strings and lists as JSON does.
function toml(value) {
  if (typeof value !== "object" || Array.isArray(value)) return JSON.stringify(value);
  return `{ ${Object.entries(value).map(([key, each]) => `${toml(key)} = ${toml(each)}`).join(", ")} }`;
}

function save(section) {
  const steps = approvedSteps(readForm(section));
  const status = section.querySelector("[role=status]");
  status.textContent = steps.length ? `Saved with ${steps.length} steps.` : "Keep at least one step.";
  if (!steps.length) return;
  const tables = steps.map((step) => {
    const lines = Object.entries(step).map(([key, value]) => `${key} = ${toml(value)}\n`);
    return `[[steps]]\n${lines.join("")}`;
  });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([[section.dataset.top, ...tables].join("\n")], { type: "application/toml" }));
  link.download = section.dataset.file;
  link.click();
}

function refresh(section) {
  for (const { row, step, fate } of readForm(section)) {
    row.classList.toggle("gone", fate !== "keep");
    for (const option of section.querySelectorAll(`option[value="${step.id}"]`)) {
      option.textContent = `merge into ${step.name}`;
    }
  }
}

for (const section of document.querySelectorAll("section")) {
  section.addEventListener("change", () => refresh(section));
  section.querySelector("button").addEventListener("click", () => save(section));
}
