// Keys, and live parts that do not get in the reader's way. Apply has no key, on purpose.

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.repeat) return;
  const field = event.target.closest("input, select, textarea");
  if (field?.dataset.enter && event.key === "Enter" && !event.shiftKey) {
    event.preventDefault();
    document.getElementById(field.dataset.enter).click();
  } else if (field?.dataset.enter && event.key === "Escape") {
    const fold = field.closest("details");
    fold.open = false;
    fold.querySelector("summary").focus();
  } else if (!field) {
    const keyed = [...document.querySelectorAll("[data-key]")];
    const control = keyed.find((one) => one.dataset.key === event.key.toLowerCase());
    if (!control) return;
    event.preventDefault();
    if (!control.matches("summary")) return control.click();
    control.parentElement.open = true;
    control.parentElement.querySelector("textarea").focus();
  }
});

const controls = () => [...document.querySelectorAll("#live :is(a, button, summary)")];
let shown = null;
let focused = -1;

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id !== "live" || !detail.shouldSwap) return;
  detail.shouldSwap = detail.serverResponse !== shown; // a needless swap would drop a selection
  shown = detail.serverResponse;
  focused = controls().indexOf(document.activeElement);
});

document.addEventListener("htmx:afterSwap", () => {
  // Never a button: what now stands in that place may do something else.
  const control = controls()[focused];
  if (document.activeElement === document.body && !control?.matches("button")) {
    control?.focus({ preventScroll: true });
  }
  focused = -1;
});
