// A <form data-live> updates the page in place. The server draws the whole page, as it does without scripts.

import { announce } from "./announcing.js";

const main = document.getElementById("main");
const COURSE = "skillglue-course";
const writes = (form) => form?.getAttribute("method") === "post";
let busy = false;

function rememberCourse() {
  const course = main.querySelector("[data-course]")?.dataset.course;
  if (course !== undefined) sessionStorage.setItem(COURSE, course);
  const query = sessionStorage.getItem(COURSE);
  if (!query) return;
  for (const link of document.querySelectorAll("a[data-to-course]")) {
    link.search = [query, link.dataset.toCourse].filter(Boolean).join("&");
  }
}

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
  rememberCourse();
}

async function update(form, fields, action = form.getAttribute("action")) {
  if (busy) return; // The fields describe a page that is about to go.
  busy = true;
  main.setAttribute("aria-busy", "true");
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
  } catch {
    document.getElementById("offline").hidden = false;
  } finally {
    busy = false;
    main.removeAttribute("aria-busy");
  }
}

document.addEventListener("submit", (event) => {
  if (!("live" in event.target.dataset)) return;
  event.preventDefault();
  update(event.target, new FormData(event.target, event.submitter), event.submitter?.getAttribute("formaction") ?? undefined);
});

// The second half of a double click may land on a button that has only just taken the first one's place.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && writes(event.target.closest("button")?.form)) event.preventDefault();
});

// Going back undoes an update. A jump within the page needs nothing.
const addressShown = () => location.pathname + location.search;
let shown = addressShown();
addEventListener("popstate", () => addressShown() !== shown && location.reload());

// Dragging a row does what its buttons do, over any distance.
let dragged = null;
const rowOf = (event) => event.target.closest?.(".band li");
const placeOf = (row) => row.querySelector("[data-place]").dataset.place;
document.addEventListener("dragstart", (event) => {
  dragged = rowOf(event);
  if (dragged) event.dataTransfer.setDragImage(dragged, 20, 20);
});
document.addEventListener("dragend", () => (dragged = null));
document.addEventListener("dragover", (event) => dragged && rowOf(event) && event.preventDefault());
document.addEventListener("drop", (event) => {
  if (!dragged || !rowOf(event)) return;
  event.preventDefault();
  const form = document.getElementById("edit");
  const fields = new FormData(form);
  fields.set("do", `move:${placeOf(dragged)}:${placeOf(rowOf(event))}`);
  update(form, fields);
});

rememberCourse();
