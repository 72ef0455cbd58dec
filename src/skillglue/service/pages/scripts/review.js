// The review queue's keys, and the parts of its page that wait for background work.

const candidates = () => [...document.querySelectorAll(".candidates > li:has(button)")];
const marked = () => document.querySelector(".candidates > [aria-current]");
const press = (selector, within = document) => within?.querySelector(selector)?.click();

function mark(step) {
  const all = candidates();
  const next = all.at((all.indexOf(marked()) + step) % all.length);
  marked()?.removeAttribute("aria-current");
  next?.setAttribute("aria-current", "true");
  next?.focus();
}

const KEYS = {
  a: () => press("[name=accept]", marked()),
  r: () => press("[name=reject]", marked()),
  j: () => mark(1),
  k: () => mark(-1),
  n: () => press("#none"),
  s: () => press("#skip"),
  u: () => press("#undo-change"),
  c: () => document.getElementById("other")?.focus(),
};

document.addEventListener("keydown", (event) => {
  // Closing the list of keys turns them off, for those whose own tools use single letters.
  if (!document.querySelector(".queue .keys[open]") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input, select")) {
    if (event.key === "Escape" && event.target.id === "other") document.getElementById("item").focus();
    return;
  }
  const numbered = /^[1-9]$/.test(event.key) && (() => press("[name=accept]", candidates()[event.key - 1] ?? null));
  const action = numbered || KEYS[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  // A key that is held, or pressed before the next item has come, would decide what nobody has seen.
  if (!event.repeat && !document.querySelector("main[aria-busy]")) action();
});

async function poll() {
  const waiting = [...document.querySelectorAll("[data-poll]")];
  const response = waiting.length && !document.hidden && (await fetch(location.href).catch(() => null));
  if (response?.ok) {
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const part of waiting.filter((one) => one.isConnected)) {
      const fresh = page.getElementById(part.id);
      const focused = part.contains(document.activeElement) && document.activeElement.id;
      if (fresh) part.replaceWith(fresh);
      else part.remove();
      if (focused) document.getElementById(focused)?.focus();
    }
  }
  setTimeout(poll, 1000);
}

setTimeout(poll, 500);
