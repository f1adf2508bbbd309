// Keeps the page live without reloading it, so a half-typed message is never lost.
const form = document.querySelector("form");
const shown = new Map();
let queue = Promise.resolve();
let presses = 0;

async function show(request) {
  const fresh = new DOMParser().parseFromString(await (await request).text(), "text/html");
  if (presses) return; // a newer press is on its way, and this page is already out of date
  for (const part of fresh.querySelectorAll("[data-live]")) {
    if (shown.get(part.id) === part.outerHTML) continue;
    shown.set(part.id, part.outerHTML);
    document.getElementById(part.id).replaceWith(part);
  }
}

function ended() {
  const state = document.getElementById("state");
  state.setAttribute("aria-busy", "false");
  if (state.className !== "shipped") state.querySelector("p").textContent = "This page has closed. The cycle’s page on the dashboard says how to go on.";
  for (const button of form.querySelectorAll("button")) button.disabled = true;
  clearInterval(timer);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const body = new URLSearchParams({ button: event.submitter.value, message: form.message.value });
  if (event.submitter.value === "send") form.message.value = "";
  document.getElementById("state").setAttribute("aria-busy", "true");
  shown.delete("state");
  presses += 1;
  const press = () => fetch("", { method: "POST", body }).finally(() => (presses -= 1));
  queue = queue.then(() => show(press())).catch(ended);
});

const timer = setInterval(() => (queue = queue.then(() => show(fetch(""))).catch(ended)), 300);
