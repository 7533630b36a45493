"use strict";

const CONFIRMATION_MS = 1500;
const samples = Array.from(document.querySelectorAll(".sample pre"));

// A browser's own copy drops the final newline, which is part of the sample.
document.addEventListener("copy", (event) => {
  const selection = document.getSelection();
  const sample = samples.find((each) => selection?.containsNode(each, true));
  const text = sample?.textContent ?? "";
  if (sample && selection?.toString().trim() === text.trim()) {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  }
});

for (const sample of samples) {
  const button = sample.parentElement?.querySelector("button");
  if (!button) continue;
  const label = button.textContent;
  button.hidden = false;
  button.addEventListener("click", () => {
    document.getSelection()?.selectAllChildren(sample);
    // Unlike `navigator.clipboard`, this also works on a contest's server without HTTPS.
    if (!document.execCommand("copy")) return;
    document.getSelection()?.removeAllRanges();
    button.textContent = button.dataset.copied ?? label;
    window.setTimeout(() => (button.textContent = label), CONFIRMATION_MS);
  });
}
