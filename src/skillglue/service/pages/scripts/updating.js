// A <form data-live> updates the page in place. The server draws the whole page, as it does without scripts.

import { announce } from "./announcing.js";

const main = document.getElementById("main");
const writes = (form) => form?.getAttribute("method") === "post";
const queues = (form) => form?.hasAttribute("data-queue");
const waiting = []; // The first is under way.

function show(page, form, focusedAtStart, isElsewhere) {
  const focused = document.activeElement;
  const opened = new Set([...main.querySelectorAll("details[data-key][open]")].map((one) => one.dataset.key));
  const typed = (input) => input.form !== form && input.value !== input.defaultValue;
  // What is typed in a form that writes belongs to the revision that was shown, so it does not carry over.
  const unsent = [...main.querySelectorAll("input[type=text][id]")].filter((input) => typed(input) && !writes(input.form));
  main.replaceChildren(...page.getElementById("main").childNodes);
  document.title = page.title;
  document.querySelector(".masthead").replaceWith(page.querySelector(".masthead"));
  document.querySelector("body > footer")?.remove();
  main.after(...page.querySelectorAll("body > footer"));
  if (isElsewhere) scrollTo(0, 0);
  else {
    for (const one of main.querySelectorAll("details[data-key]")) one.open = opened.has(one.dataset.key);
    for (const input of unsent) document.getElementById(input.id)?.replaceWith(input);
  }
  const asked = focused === focusedAtStart ? main.querySelector("[data-focus]")?.dataset.focus : "";
  const candidates = ["failure", asked, focused.id, "notice", "outcome", "verdict", "main"].map((id) => id && document.getElementById(id));
  candidates.find(Boolean).focus({ preventScroll: true });
  (main.querySelector(".outcome.bad") ?? document.activeElement).scrollIntoView({ block: "nearest" });
  const news = [...main.querySelectorAll("[data-announce]"), ...main.querySelectorAll("#verdict")];
  announce(news.map((part) => part.textContent).join(" "));
}

async function update(form, fields, action) {
  const query = new URLSearchParams(fields);
  const address = writes(form) ? action : `${action}?${query}`;
  const sending = writes(form) ? { method: "POST", body: form.enctype === "multipart/form-data" ? fields : query } : {};
  const focused = document.activeElement;
  try {
    const response = await fetch(address, { ...sending, headers: { Accept: "text/html" } });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!page.getElementById("main")) {
      if (writes(form)) throw new Error("A proxy answered.");
      return location.assign(address);
    }
    show(page, form, focused, new URL(response.url).pathname !== location.pathname);
    document.getElementById("offline").hidden = true;
    // A question or a refusal has no address of its own, so a reload leads back to its form.
    const own = main.querySelector("[data-address]")?.dataset.address ?? response.url;
    history.pushState(null, "", writes(form) ? (response.redirected ? response.url : location.href) : own);
    shown = writes(form) && !response.redirected ? null : addressShown();
    document.dispatchEvent(new Event("updated"));
  } catch {
    document.getElementById("offline").hidden = false;
    waiting.length = 1;
  }
}

// A form that waited its turn is sent from the page as it now is: what was typed stays, and the rest is new.
function renew(old, fields) {
  const form = old.isConnected ? old : document.getElementById(old.getAttribute("id"));
  const hidden = (one) => [...one.querySelectorAll("input[type=hidden]")];
  if (form && form !== old) {
    for (const { name } of hidden(old)) fields.delete(name);
    for (const { name, value } of hidden(form)) fields.append(name, value);
  }
  return form;
}

// While an update is under way, only a <form data-queue> is heard, and the same press only if it `repeats`.
export async function send(form, fields, { action = form.getAttribute("action"), repeats = false } = {}) {
  const press = `${action}?${new URLSearchParams(fields)}`;
  if (waiting.length && (!queues(form) || (!repeats && press === waiting.at(-1).press))) return;
  if (waiting.push({ form, fields, action, press }) > 1) return;
  main.setAttribute("aria-busy", "true");
  for (; waiting.length; waiting.shift()) {
    const [next] = waiting;
    const current = renew(next.form, next.fields);
    if (current) await update(current, next.fields, next.action);
  }
  main.removeAttribute("aria-busy");
}

export function replaceAddress(address) {
  history.replaceState(null, "", address);
  shown = addressShown();
}

document.addEventListener("submit", (event) => {
  if (!("live" in event.target.dataset)) return;
  event.preventDefault();
  const { target: form, submitter } = event;
  const action = submitter?.getAttribute("formaction") ?? undefined;
  send(form, new FormData(form, submitter), { action, repeats: submitter?.hasAttribute("data-repeats") });
});

// The second half of a double click may land on a button that has only just taken the first one's place.
document.addEventListener("click", (event) => {
  const form = event.target.closest("button")?.form;
  if (event.detail > 1 && (writes(form) || queues(form))) event.preventDefault();
});

// Going back undoes an update. A jump within the page needs nothing.
const addressShown = () => location.pathname + location.search;
let shown = addressShown();
addEventListener("popstate", () => addressShown() !== shown && location.reload());
