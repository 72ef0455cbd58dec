// A branch of a taxonomy is fetched when it is first opened. Until then it holds a link to the class's page.

document.addEventListener("toggle", async ({ target }) => {
  const address = target.open && target.dataset.branch;
  if (!address) return;
  const response = await fetch(address).catch(() => null);
  if (!response?.ok) return;
  const branch = new DOMParser().parseFromString(await response.text(), "text/html");
  target.lastElementChild.replaceWith(branch.querySelector("ul"));
  delete target.dataset.branch;
}, true);
