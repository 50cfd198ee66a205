// What is typed into a form stays in this browser until the server says that it is saved.
"use strict";

const dropDraft = (key) => localStorage.removeItem(`draft-${key}`);

for (const note of document.querySelectorAll("[data-saved-draft]")) dropDraft(note.dataset.savedDraft);
for (const link of document.querySelectorAll("[data-discard-draft]")) {
  link.addEventListener("click", () => dropDraft(link.dataset.discardDraft));
}
for (const form of document.querySelectorAll("form:has([name=draft])")) keepDraft(form);

function keepDraft(form) {
  const { draft, seen } = form.elements;
  const fields = [...form.querySelectorAll("textarea, input:not([type=hidden])")];
  if (!fields.length) return; // The conflict page only passes a form on.
  const isBox = (field) => field.type === "checkbox";
  const nameOf = (field) => (isBox(field) ? `${field.name}=${field.value}` : field.id || field.name);
  const typed = (field) => (isBox(field) ? field.checked : field.value);
  const saved = (field) => (isBox(field) ? field.defaultChecked : field.defaultValue);
  const savedNow = JSON.stringify(fields.map(saved));
  const stored = JSON.parse(localStorage.getItem(`draft-${draft.value}`));
  let basis = savedNow;

  form.addEventListener("input", () => {
    const changed = fields.filter((field) => typed(field) !== saved(field));
    if (!changed.length) return dropDraft(draft.value);
    // Ticks depend on each other, so they are kept together.
    const kept = fields.filter((field) => changed.includes(field) || (isBox(field) && changed.some(isBox)));
    const values = Object.fromEntries(kept.map((field) => [nameOf(field), typed(field)]));
    localStorage.setItem(`draft-${draft.value}`, JSON.stringify({ values, basis, seen: seen.value }));
  });

  const unsaved = fields.filter((field) => (stored?.values[nameOf(field)] ?? saved(field)) !== saved(field));
  if (!unsaved.length) return dropDraft(draft.value);
  for (const field of unsaved) field[isBox(field) ? "checked" : "value"] = stored.values[nameOf(field)];
  // The draft now covers what someone has saved since, so saving it must show the conflict.
  if (stored.basis !== savedNow) [basis, seen.value] = [stored.basis, stored.seen];
  form.dispatchEvent(new Event("input"));

  const discard = Object.assign(document.createElement("button"), { type: "button", className: "link", textContent: "Discard it" });
  discard.addEventListener("click", () => {
    dropDraft(draft.value);
    location.reload();
  });
  const note = Object.assign(document.createElement("p"), { className: "draft" });
  note.append("This is your unsaved draft. ", discard);
  form.append(note);
  for (let box = form.closest("details"); box; box = box.parentElement.closest("details")) box.open = true;
}
