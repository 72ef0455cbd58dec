// A branch of a taxonomy is fetched when it is first opened. Until then it holds a link to the class's page.
// Which branches are open is kept for the tab, so that Back and a reload show the tree as it was.

const address = () => location.pathname + location.search;
const storageKey = () => `skillglue-tree ${address()}`;
const branches = () => [...document.querySelectorAll(".tree details[data-class]")];
const parentOf = (branch) => branch.parentElement.closest("details[data-class]");
// A class with two parents is two branches.
const pathOf = (branch) => (branch ? `${pathOf(parentOf(branch))}\n${branch.dataset.class}` : "");

async function load(branch) {
  const from = branch.dataset.branch;
  if (!from) return;
  delete branch.dataset.branch;
  const response = await fetch(from).catch(() => null);
  if (!response?.ok) return void (branch.dataset.branch = from);
  const fetched = new DOMParser().parseFromString(await response.text(), "text/html");
  branch.lastElementChild.replaceWith(fetched.querySelector("ul"));
}

async function restore(within, opened) {
  const own = [...within.querySelectorAll(":scope > ul > li > details")];
  await Promise.all(own.map(async (branch) => {
    branch.open = opened.has(pathOf(branch));
    if (branch.open) await load(branch);
    await restore(branch, opened);
  }));
}

document.addEventListener("toggle", ({ target }) => target.open && load(target), true);

const tree = document.querySelector(".tree");
const kept = tree && JSON.parse(sessionStorage.getItem(storageKey()));
let isRestored = !kept;
addEventListener("pagehide", () => {
  if (!isRestored || !branches().length) return;
  const opened = branches().filter((branch) => branch.open).map(pathOf);
  sessionStorage.setItem(storageKey(), JSON.stringify({ opened, top: scrollY }));
});

if (kept && performance.getEntriesByType("navigation")[0]?.type !== "navigate") {
  await restore(tree, new Set(kept.opened));
  scrollTo(0, kept.top);
}
isRestored = true;
