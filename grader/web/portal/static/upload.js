// Takes dropped or picked files, and sends them with their paths. The form also works without this.
"use strict";

const form = document.getElementById("upload");
const CLUTTER = /(^|\/)(\.[^/]*|__pycache__|node_modules|site-packages)(\/|$)/;
let chosen = []; // Pairs of a path and a file.

const say = (id, text) => (document.getElementById(id).textContent = text);

function choose(files) {
  chosen = files.filter(([path]) => !CLUTTER.test(path));
  const bytes = chosen.reduce((sum, [, file]) => sum + file.size, 0);
  const isTooLarge = bytes > form.dataset.mostBytes || chosen.length > form.dataset.mostFiles;
  if (isTooLarge) chosen = [];
  const names = chosen.slice(0, 3).map(([path]) => path).join(", ");
  const more = chosen.length > 3 ? ` and ${chosen.length - 3} more` : "";
  say("chosen", chosen.length ? `Ready to submit: ${names}${more}` : "");
  say("problem", isTooLarge ? form.dataset.tooLarge : chosen.length ? "" : "That holds no files.");
  if (chosen.length) form.querySelector("button").focus();
}

async function filesIn(entry) {
  const path = entry.fullPath.slice(1);
  if (CLUTTER.test(path)) return [];
  if (entry.isFile) return [[path, await new Promise((done, fail) => entry.file(done, fail))]];
  const reader = entry.createReader();
  const found = [];
  // A folder is read in batches, and an empty one is the last.
  for (let batch; (batch = await new Promise((done, fail) => reader.readEntries(done, fail))).length; ) {
    for (const each of batch) found.push(...(await filesIn(each)));
  }
  return found;
}

async function drop(event) {
  event.preventDefault();
  form.classList.remove("over");
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry ? filesIn(entry) : [[file.name, file]];
  });
  try {
    choose((await Promise.all(found)).flat());
  } catch {
    say("problem", "Your browser could not read that. Choose it with a button instead.");
  }
}

function setBusy(isBusy) {
  form.querySelector("progress").hidden = !isBusy;
  form.ariaBusy = isBusy;
}

function send(event) {
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  if (!chosen.length) return say("problem", "Choose your work first.");
  const body = new FormData();
  body.append("form_token", form.elements.form_token.value);
  for (const [path, file] of chosen) body.append("file", file, path);
  const request = new XMLHttpRequest(); // Unlike fetch, it reports progress.
  request.open("POST", form.action);
  request.responseType = "json";
  request.setRequestHeader("Accept", "application/json");
  request.upload.onprogress = ({ loaded, total }) => (form.querySelector("progress").value = loaded / total);
  request.onloadend = () => {
    if (request.response?.url) return location.assign(request.response.url);
    setBusy(false);
    const unknown = "No receipt came back. Reload this page to see whether it arrived, then choose your work again.";
    say("problem", request.response?.error ?? (request.status === 413 ? form.dataset.tooLarge : unknown));
  };
  say("problem", "");
  setBusy(true);
  request.send(body);
}

if (form) {
  form.classList.add("scripted");
  form.addEventListener("submit", send);
  form.addEventListener("change", ({ target }) => {
    choose([...target.files].map((file) => [file.webkitRelativePath || file.name, file]));
    target.value = ""; // So that the same file can be picked again once it is mended.
  });
  // Anywhere on the page: a near miss would otherwise open the file in place of the page.
  document.addEventListener("dragover", (event) => (event.preventDefault(), form.classList.add("over")));
  document.addEventListener("dragleave", () => form.classList.remove("over"));
  document.addEventListener("drop", drop);
  addEventListener("pageshow", () => setBusy(false));
}
