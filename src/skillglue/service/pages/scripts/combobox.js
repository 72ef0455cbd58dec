// Suggestions for any <input data-suggest>, after the ARIA pattern "combobox with list autocomplete".

import { announce } from "./announcing.js";

const listOf = (input) => document.getElementById(input.getAttribute("aria-controls"));
const isCombobox = (element) => element.matches?.("input[data-suggest]");
let asking = new AbortController();

function close(input) {
  asking.abort();
  listOf(input).hidden = true;
  input.setAttribute("aria-expanded", "false");
  input.removeAttribute("aria-activedescendant");
}

function optionFor(suggestion, id) {
  const option = document.createElement("li");
  const detail = document.createElement("small");
  option.id = id;
  option.setAttribute("role", "option");
  Object.assign(option.dataset, { id: suggestion.id, label: suggestion.label });
  detail.textContent = suggestion.detail;
  option.append(suggestion.label, detail);
  return option;
}

async function suggest(input) {
  asking.abort();
  asking = new AbortController();
  const address = `${input.dataset.suggest}?${new URLSearchParams({ words: input.value })}`;
  let suggestions;
  try {
    const response = await fetch(address, { signal: asking.signal });
    suggestions = response.ok ? await response.json() : [];
  } catch {
    return; // A newer question took over, or the server is away. What is typed can still be sent.
  }
  if (!input.isConnected) return;
  close(input);
  announce(`${suggestions.length || "No"} suggestion${suggestions.length === 1 ? "" : "s"}.`);
  if (!suggestions.length) return;
  const list = listOf(input);
  list.replaceChildren(...suggestions.map((one, at) => optionFor(one, `${list.id}-${at}`)));
  list.hidden = false;
  input.setAttribute("aria-expanded", "true");
}

function highlight(input, step) {
  const options = [...listOf(input).children];
  const now = options.findIndex((option) => option.id === input.getAttribute("aria-activedescendant"));
  const next = options.at((now < 0 ? Math.min(step, 0) : now + step) % options.length);
  for (const option of options) option.setAttribute("aria-selected", option === next);
  input.setAttribute("aria-activedescendant", next.id);
  next.scrollIntoView({ block: "nearest" });
}

function choose(input, option) {
  input.value = option.dataset.label;
  input.dataset.id = option.dataset.id;
  close(input);
  if ("submit" in input.dataset) input.form.requestSubmit(input.form.querySelector("button"));
}

document.addEventListener("input", ({ target }) => {
  if (!isCombobox(target)) return;
  delete target.dataset.id;
  target.removeAttribute("aria-activedescendant");
  suggest(target);
});

document.addEventListener("keydown", (event) => {
  const input = event.target;
  if (!isCombobox(input) || event.isComposing) return;
  const active = document.getElementById(input.getAttribute("aria-activedescendant"));
  if (event.key === "ArrowDown" || event.key === "ArrowUp") {
    event.preventDefault();
    if (listOf(input).hidden) suggest(input);
    else highlight(input, event.key === "ArrowDown" ? 1 : -1);
  } else if (event.key === "Enter" && active) {
    event.preventDefault();
    choose(input, active);
  } else if (event.key === "Escape" || event.key === "Enter") {
    close(input);
  }
});

document.addEventListener("focusout", ({ target }) => {
  if (isCombobox(target) && listOf(target)) close(target);
});

document.addEventListener("mousedown", (event) => {
  const list = event.target.closest("[role=listbox]");
  if (!list) return;
  event.preventDefault(); // The focus stays in the field.
  const option = event.target.closest("[role=option]");
  if (option) choose(list.previousElementSibling, option);
});

// Typing may begin before this script arrives.
if (isCombobox(document.activeElement) && document.activeElement.value) suggest(document.activeElement);

// The field shows a label, which several classes may share, so the form sends the id instead.
document.addEventListener("formdata", ({ target, formData }) => {
  for (const input of target.querySelectorAll("input[data-suggest][data-id]")) {
    formData.set(input.name, input.dataset.id);
  }
}, true);
