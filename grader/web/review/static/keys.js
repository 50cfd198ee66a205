// Marking by keyboard. An element with data-key="x" is clicked, or focused if it is a field, by x.
"use strict";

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
  if (!prefix && moveAmongLines(key, target)) return event.preventDefault();
  const wanted = prefix + key;
  prefix = wanted === "s" ? "s" : "";
  const element = document.querySelector(`[data-key="${CSS.escape(wanted)}"]`);
  if (!element) return;
  event.preventDefault();
  if (isField(element)) element.focus();
  else element.click();
});

// `l` goes to the first line's number, and the arrows move on from there.
function moveAmongLines(key, target) {
  const lines = [...document.querySelectorAll(".source pre > a")];
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 20, PageUp: -20 }[key];
  const at = lines.indexOf(target);
  let line;
  if (key === "l") line = document.querySelector(".source pre:target > a") ?? lines[0];
  if (step && at >= 0) line = lines[Math.min(Math.max(at + step, 0), lines.length - 1)];
  line?.focus();
  return Boolean(line);
}
