// The forms that give a mark: "None of these", the running score, and saved comments.
"use strict";

for (const form of document.querySelectorAll("form:has([name=points])")) {
  const { comment, points } = form.elements;
  const boxes = [...form.querySelectorAll("[name=rubric]")];
  const none = boxes.at(-1);
  const total = form.querySelector("output");

  const update = () => {
    const ticked = boxes.filter((box) => box.checked);
    const adjustment = Number(points.value.replace(",", ".").replace("−", "-"));
    const undecided = none && !ticked.length && !points.value;
    none?.setCustomValidity(undecided ? 'Tick what applies, or "None of these".' : "");
    comment.required = !none && Boolean(adjustment);
    if (!total) return;
    const added = ticked.reduce((sum, box) => sum + Number(box.dataset.points ?? 0), adjustment);
    const scores = total.dataset.starts.split(" ").map((start) => {
      return +Math.min(Math.max(Number(start) + added, 0), total.dataset.most).toFixed(2);
    });
    const range = new Set([Math.min(...scores), Math.max(...scores)]);
    total.value = undecided || Number.isNaN(added) ? "–" : [...range].join(" to ");
  };

  form.addEventListener("input", ({ target }) => {
    for (const box of target.checked ? boxes : []) {
      if ((box === none) !== (target === none)) box.checked = false;
    }
    update();
  });
  update();
}

for (const button of document.querySelectorAll("[data-comment]")) {
  button.addEventListener("click", () => {
    const { comment } = document.querySelector("form.marking").elements;
    const text = button.dataset.comment;
    if (!comment.value.includes(text)) comment.value = `${comment.value} ${text}`.trim();
    comment.dispatchEvent(new Event("input", { bubbles: true }));
  });
}
