// The page's one live region. It is never replaced, so screen readers keep listening to it.

export function announce(text) {
  document.getElementById("announcer").textContent = text;
}
