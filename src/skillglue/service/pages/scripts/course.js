// The course in hand: its title, quick presses on its rows, dragging them, and carrying it from page to page.

import { replaceAddress, send } from "./updating.js";

const COURSE = "skillglue-course";
const QUICKLY = 500; // milliseconds between presses
const editor = () => document.getElementById("edit");

function carryCourse() {
  const course = editor()?.dataset.course;
  if (course !== undefined) sessionStorage.setItem(COURSE, course);
  const query = sessionStorage.getItem(COURSE) ?? "";
  for (const link of document.querySelectorAll("a[data-to-course]")) {
    link.search = [query, link.dataset.toCourse].filter(Boolean).join("&");
  }
}

document.addEventListener("updated", carryCourse);
addEventListener("pageshow", carryCourse);
carryCourse();

// A link from another page brings a change along, which a reload must not make again.
if (editor() && new URLSearchParams(location.search).has("do")) replaceAddress(editor().dataset.address);

// A title is part of the address as soon as it is typed.
function retitle(title) {
  for (const field of document.querySelectorAll("input[type=hidden][name=title]")) field.value = title;
  const query = new URLSearchParams(editor().dataset.course);
  query.set("title", title);
  editor().dataset.course = query;
  replaceAddress(`/?${query}`);
  carryCourse();
  const standing = document.getElementById("standing");
  if (standing) Object.assign(standing, { className: "tag warning", textContent: "not saved" });
}

// An update that was sent before the typing brings the old title back.
let typedMeanwhile = null;
document.addEventListener("input", ({ target }) => {
  if (target.form?.getAttribute("id") !== "naming") return;
  typedMeanwhile = target.closest("[aria-busy]") && target;
  retitle(target.value);
});
document.addEventListener("updated", () => {
  const [typed, field] = [typedMeanwhile, document.querySelector("#naming #title")];
  typedMeanwhile = null;
  if (!typed || !field) return;
  field.value = typed.value;
  field.setSelectionRange(typed.selectionStart, typed.selectionEnd);
  retitle(typed.value);
});

function act(action, repeats) {
  const fields = new FormData(editor());
  fields.set("do", action);
  send(editor(), fields, { repeats });
}

// A row moves away from under the pointer, so a further press on that spot still means the same row.
// It counts on release, since a browser sends no click if the page is redrawn while the button is down.
let pressed = null;
let isRepeat = false;
document.addEventListener("mouseup", ({ button, detail, clientX: x, clientY: y, timeStamp: time }) => {
  const isSameSpot = pressed && button === 0 && Math.hypot(x - pressed.x, y - pressed.y) < 4;
  isRepeat = isSameSpot && (detail > 1 || time - pressed.time < QUICKLY);
  if (!isRepeat) return;
  pressed.time = time;
  act(pressed.action, true);
});
document.addEventListener("click", (event) => {
  const { detail, clientX: x, clientY: y, timeStamp: time } = event;
  if (isRepeat && detail) return event.preventDefault();
  const button = event.target.closest("button[data-repeats]");
  pressed = button && detail ? { action: button.value, x, y, time } : null;
}, true);

// Dragging a row does what its buttons do, over any distance.
let dragged = null;
const rowOf = (event) => event.target.closest?.(".band li");
const objectOf = (row) => row.querySelector("[data-object]").dataset.object;
document.addEventListener("dragstart", (event) => {
  dragged = rowOf(event);
  if (dragged) event.dataTransfer.setDragImage(dragged, 20, 20);
});
document.addEventListener("dragend", () => (dragged = null));
document.addEventListener("dragover", (event) => dragged && rowOf(event) && event.preventDefault());
document.addEventListener("drop", (event) => {
  if (!dragged || !rowOf(event)) return;
  event.preventDefault();
  act(`move ${objectOf(dragged)} ${objectOf(rowOf(event))}`, false);
});
