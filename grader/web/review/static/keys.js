// Marking by keyboard. An element with data-key="x" is clicked, or focused if it is a field, by x.
"use strict";

const form = document.querySelector("form.marking");
const isField = (element) => element.matches("textarea, input:not([type=checkbox])");
let prefix = "";

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || key === "Shift") return;
  // A held key must not give the next answers a mark.
  if (key === "Enter" && event.repeat) return event.preventDefault();
  if (isField(target)) {
    if (key === "Escape") target.blur();
    if (key === "Enter" && !event.shiftKey && target.matches("textarea")) {
      event.preventDefault();
      target.form.requestSubmit();
    }
    return;
  }
  if (key === "Enter" && target.matches("a, summary, button:not([data-comment])")) return;
  const wanted = prefix + key;
  prefix = wanted === "s" ? "s" : "";
  const element = document.querySelector(`[data-key="${CSS.escape(wanted)}"]`);
  if (!element) return;
  event.preventDefault();
  if (isField(element)) element.focus();
  else element.click();
});

if (form) {
  const { comment, points } = form.elements;
  const boxes = [...form.querySelectorAll("[name=rubric]")];
  const none = boxes.at(-1);
  const total = form.querySelector("output");

  const update = () => {
    const ticked = boxes.filter((box) => box.checked);
    const values = [total.dataset.start, points.value, ...ticked.map((box) => box.dataset.points)];
    const sum = values.reduce((a, b) => a + Number(b || 0), 0);
    const undecided = none && !ticked.length && !points.value;
    total.value = undecided ? "–" : +Math.min(Math.max(sum, 0), total.dataset.most).toFixed(2);
    none?.setCustomValidity(undecided ? "Tick what applies, or press 0 for none of these." : "");
    comment.required = !none && Boolean(Number(points.value));
  };

  form.addEventListener("input", ({ target }) => {
    for (const box of target.checked ? boxes : []) {
      if ((box === none) !== (target === none)) box.checked = false;
    }
    update();
  });
  for (const button of document.querySelectorAll("[data-comment]")) {
    button.addEventListener("click", () => {
      const text = button.dataset.comment;
      if (!comment.value.includes(text)) comment.value = `${comment.value} ${text}`.trim();
    });
  }
  update();
}
