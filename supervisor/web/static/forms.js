// Every form is sent from here, so its page stays until the server has accepted it. A refusal
// stands beside its field, what was typed is still there, and a reload sends nothing again.

const root = document.documentElement;
const main = document.querySelector("main");
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// The status is 0 if nothing answered. `supervisor/web/forms.py` gives redirects as `next`.
function ask(method, url, body = null, blocking = false) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    const finish = () => {
      showConnection(request.status);
      const page = new DOMParser().parseFromString(request.responseText, "text/html");
      resolve({ status: request.status, next: request.getResponseHeader("Location"), page });
    };
    request.open(method, url, !blocking);
    request.setRequestHeader("Coldframe-Redirect", "manual");
    request.onloadend = finish;
    try {
      request.send(body);
    } catch {
      finish(); // a blocking request throws instead
    }
  });
}

// Gives the last answer of a background job, and shows its progress until then.
async function follow(url, place) {
  for (let shown = document.querySelector("[data-job]"); ; await pause(500)) {
    const answer = await ask("GET", url);
    const progress = answer.page.querySelector("[data-job]");
    if (!progress) return shown?.remove(), answer;
    shown ? shown.replaceWith(progress) : place(progress);
    shown = progress;
  }
}

function go(next, how) {
  const page = (url) => url.pathname + url.search;
  const url = new URL(next, location);
  const isHere = url.hash && page(url) === page(location);
  location[how](url);
  if (isHere) location.reload();
}

function show(page) {
  document.title = page.title;
  main.replaceChildren(...page.querySelector("main").childNodes);
  htmx.process(main);
  scrollTo(0, 0);
}

function refusalIn({ status, page }) {
  const alert = page.querySelector("[role=alert]");
  if (!alert) return document.getElementById(status ? "failed" : "unanswered").content.children[0].cloneNode(true);
  const heading = alert.querySelector("h1");
  heading?.replaceWith(Object.assign(document.createElement("strong"), { innerHTML: heading.innerHTML }));
  alert.querySelector("[data-back]")?.remove();
  return alert;
}

// A form in a live part is replaced every few seconds, and would take the message with it.
function placeIn(form, element) {
  element.classList.add("answer");
  const live = !form.hasAttribute("hx-preserve") && form.closest("#live");
  live ? live.before(element) : form.append(element);
  element.scrollIntoView({ block: "nearest" });
}

function unfold(field) {
  const fold = field.closest("details");
  if (fold) fold.open = true;
}

function refuse(form, answer) {
  const alert = Object.assign(refusalIn(answer), { id: "refusal", className: "notice failed answer" });
  const field = [...form.elements].find((one) => one.name && one.name === alert.dataset.field && one.type !== "hidden");
  keepTyped(form);
  if (!field) return placeIn(form, alert);
  (field.closest("label") ?? field).after(alert);
  field.setAttribute("aria-invalid", "true");
  field.setAttribute("aria-describedby", alert.id);
  unfold(field);
  field.focus();
}

function forgetRefusal() {
  sessionStorage.removeItem("typed");
  document.getElementById("refusal")?.remove();
  for (const field of document.querySelectorAll("[aria-invalid]")) {
    field.removeAttribute("aria-invalid");
    field.removeAttribute("aria-describedby");
  }
}

// What a refused form held also outlasts a reload, or a new sign-in in this tab. A key does not.
const typedIn = (form) => form.querySelectorAll("textarea, select, input:not([type=hidden], [type=password])");
const nameOf = (form, field) => [location.pathname, form.getAttribute("action"), field.name, isChoice(field) && field.value].join();
const isChoice = (field) => field.matches("[type=checkbox], [type=radio]");

function keepTyped(form) {
  const typed = [...typedIn(form)].map((field) => [nameOf(form, field), isChoice(field) ? field.checked : field.value]);
  sessionStorage.typed = JSON.stringify(typed);
}

function restoreTyped() {
  const typed = new Map(JSON.parse(sessionStorage.typed ?? "[]"));
  for (const form of document.forms) {
    for (const field of typedIn(form)) {
      const [value, part] = [typed.get(nameOf(form, field)), isChoice(field) ? "checked" : "value"];
      if (value === undefined) continue;
      sessionStorage.removeItem("typed");
      if (value !== field[part]) unfold(field);
      field[part] = value;
    }
  }
}

document.addEventListener("submit", async (event) => {
  const { target: form, submitter: button } = event;
  if (form.getAttribute("method") !== "post") return;
  event.preventDefault();
  if (form.ariaBusy) return;
  forgetRefusal();
  form.ariaBusy = root.dataset.sending = "true";
  const url = button?.getAttribute("formaction") ?? form.getAttribute("action");
  // A decision holds the page until it is made, so that whatever follows the click finds it done.
  let answer = await ask("POST", url, new URLSearchParams(new FormData(form, button)), button?.hasAttribute("data-decides"));
  if (answer.next?.startsWith("/chores/")) answer = await follow(answer.next, (progress) => placeIn(form, progress));
  if (answer.next) return go(answer.next, "assign");
  const isPage = answer.page.querySelector("main") && (answer.status === 200 || !answer.page.querySelector("[role=alert]"));
  isPage ? show(answer.page) : refuse(form, answer);
  form.ariaBusy = null;
  delete root.dataset.sending;
});

// The second half of a double click may land on the next page, where Undo stands in Apply's place.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("[data-decides]")) event.preventDefault();
});

// The browser may bring a page back as it was left, in the middle of sending.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

restoreTyped();

if (document.querySelector("[data-job]")) {
  follow(location.href).then((answer) => {
    if (answer.next) go(answer.next, "replace");
    else if (answer.page.querySelector("main")) show(answer.page);
    else main.append(refusalIn(answer));
  });
}
