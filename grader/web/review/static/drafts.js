// What is typed into a form stays in this browser until the server says that it is saved.
"use strict";

const dropDraft = (key) => localStorage.removeItem(`draft-${key}`);

for (const note of document.querySelectorAll("[data-saved-draft]")) dropDraft(note.dataset.savedDraft);
for (const link of document.querySelectorAll("[data-discard-draft]")) {
  link.addEventListener("click", () => dropDraft(link.dataset.discardDraft));
}
for (const form of document.querySelectorAll("form:has([name=draft])")) keepDraft(form);
for (const section of document.querySelectorAll("[data-drafts-of]")) listDrafts(section);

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
    const page = location.pathname + location.search;
    localStorage.setItem(`draft-${draft.value}`, JSON.stringify({ values, basis, seen: seen.value, page }));
  });

  const unsaved = fields.filter((field) => (stored?.values[nameOf(field)] ?? saved(field)) !== saved(field));
  if (!unsaved.length) return dropDraft(draft.value);
  for (const field of unsaved) field[isBox(field) ? "checked" : "value"] = stored.values[nameOf(field)];
  // The draft now covers what someone has saved since, so saving it must show the conflict.
  if (stored.basis !== savedNow) [basis, seen.value] = [stored.basis, stored.seen];
  form.dispatchEvent(new Event("input"));

  form.append(element("p", { className: "draft" }, "This is your unsaved draft. ", discardButton(draft.value)));
  for (let box = form.closest("details"); box; box = box.parentElement.closest("details")) box.open = true;
}

// A draft's form may be hard to find again, or gone, as after a regrade has dissolved its group.
function listDrafts(section) {
  const names = Object.keys(localStorage).filter((name) => name.startsWith(`draft-${section.dataset.draftsOf}`));
  for (const name of names) {
    const { values, page } = JSON.parse(localStorage.getItem(name));
    const text = Object.values(values).filter((value) => value && value !== true).join(" · ");
    const open = button("Open its page", () => location.assign(page));
    const actions = element("p", { className: "draft" }, open, " · ", discardButton(name.slice("draft-".length)));
    section.querySelector(".card").append(element("p", { className: "message" }, text || "A change with no text"), actions);
  }
  section.hidden = !names.length;
}

function discardButton(key) {
  return button("Discard it", () => {
    dropDraft(key);
    location.reload();
  });
}

function button(label, onclick) {
  return element("button", { type: "button", className: "link", onclick }, label);
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
