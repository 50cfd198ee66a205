// Turns the receipt into the report as the score, and then the feedback, arrive.
"use strict";

const stage = () => document.querySelector("[data-stage]").dataset.stage;

function show(html) {
  const main = document.querySelector("main");
  const focused = main.contains(document.activeElement) ? document.activeElement : null;
  main.replaceChildren(...new DOMParser().parseFromString(html, "text/html").querySelector("main").childNodes);
  if (focused) {
    const same = [...main.querySelectorAll("a")].find((link) => link.href === focused.href);
    (same ?? main).focus({ preventScroll: true });
  }
  const score = main.querySelector(".score")?.textContent ?? "";
  const feedback = stage() === "done" ? "Your report is ready." : "Feedback is on its way.";
  document.getElementById("news").textContent = `${score}. ${feedback}`;
}

async function watch() {
  for (let wait = 100; stage() !== "done"; wait = Math.min(wait * 1.3, 5000)) {
    await new Promise((resume) => setTimeout(resume, wait));
    // The server may be restarting. The work is safe, so keep asking.
    const reply = await fetch(`?after=${stage()}`).catch(() => null);
    if (reply?.status === 200) show(await reply.text());
    else if (reply?.status >= 400 && reply.status < 500) return location.reload();
  }
}

watch();
