// A <form data-live> updates the page in place. The server draws the whole page, as it does without scripts.

import { announce } from "./announcing.js";

const main = document.getElementById("main");
const COURSE = "skillglue-course";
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

function show(page, form, focusedAtStart) {
  const focused = document.activeElement;
  const opened = new Set([...main.querySelectorAll("details[data-key][open]")].map((one) => one.dataset.key));
  const unsent = [...main.querySelectorAll("input[type=text][id]")].filter((input) => input.form !== form);
  main.replaceChildren(...page.getElementById("main").childNodes);
  document.title = page.title;
  for (const one of main.querySelectorAll("details[data-key]")) one.open = opened.has(one.dataset.key);
  for (const input of unsent) document.getElementById(input.id)?.replaceWith(input);
  const asked = focused === focusedAtStart ? main.querySelector("[data-focus]")?.dataset.focus : "";
  const candidates = [asked, focused.id, "outcome", "verdict", "main"].map((id) => id && document.getElementById(id));
  candidates.find(Boolean).focus({ preventScroll: true });
  (main.querySelector(".outcome.bad") ?? document.activeElement).scrollIntoView({ block: "nearest" });
  const news = [...main.querySelectorAll("[data-announce]"), ...main.querySelectorAll("#verdict")];
  announce(news.map((part) => part.textContent).join(" "));
  rememberCourse();
}

async function update(form, fields) {
  if (busy) return; // The fields describe a page that is about to go.
  busy = true;
  main.setAttribute("aria-busy", "true");
  const address = `${form.getAttribute("action")}?${new URLSearchParams(fields)}`;
  const focused = document.activeElement;
  try {
    const response = await fetch(address, { headers: { Accept: "text/html" } });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!page.getElementById("main")) return location.assign(address);
    show(page, form, focused);
    document.getElementById("offline").hidden = true;
    history.pushState(null, "", main.querySelector("[data-address]")?.dataset.address ?? address);
    shown = location.search;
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
  update(event.target, new FormData(event.target, event.submitter));
});

// Going back undoes an update. A jump within the page needs nothing.
let shown = location.search;
addEventListener("popstate", () => location.search !== shown && location.reload());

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
