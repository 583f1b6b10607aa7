// Small comforts on every page: questions before harm, more rows, size limits, previews and quitting.

const PREVIEW_DELAY_MS = 200;

// Without this, a session could be started with an input or a limit that was typed but never saved.
let unsaved = document.querySelector("[aria-invalid]")?.form;
document.addEventListener("input", ({ target }) => {
  if (target.form?.hasAttribute("data-keep")) unsaved = target.form;
});
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
  if (event.target === unsaved && !event.submitter?.hasAttribute("formaction")) unsaved = null;
});

// After loading, or an address that ends in #main would take the focus back.
addEventListener("load", () => document.querySelector("[aria-invalid]")?.focus());
document.querySelector("[data-print]")?.addEventListener("click", () => print());

// The last page is made here, since the server is gone before another could load.
document.querySelector("[data-quit]").addEventListener("click", async ({ target }) => {
  const farewell = () => document.body.replaceChildren(document.querySelector("#closed").content);
  await fetch(target.dataset.quit, { method: "POST" }).finally(farewell);
});

for (const button of document.querySelectorAll("[data-add-row]")) {
  const rows = button.previousElementSibling;
  const hideIfFull = () => (button.hidden = rows.children.length >= Number(rows.dataset.most));
  hideIfFull();
  button.addEventListener("click", () => {
    const row = rows.appendChild(rows.lastElementChild.cloneNode(true));
    const controls = row.querySelectorAll("input, select");
    for (const control of controls) control.value = "";
    controls[0].focus();
    hideIfFull();
  });
}

for (const input of document.querySelectorAll("[data-limit]")) {
  input.addEventListener("change", () => {
    const limit = Number(input.dataset.limit);
    const tooLarge = input.files[0]?.size > limit;
    input.setCustomValidity(tooLarge ? `This file is larger than the limit of ${Math.round(limit / 1e6)} MB.` : "");
    input.reportValidity();
  });
}

for (const picture of document.querySelectorAll("[data-preview]")) {
  const form = picture.closest("form");
  let timer;
  let asked = 0;
  const refresh = () => {
    const typed = new URLSearchParams(new FormData(form));
    typed.delete("pseudonym");
    // Loaded aside, so that the last good picture stays while a field is half typed.
    const next = new Image();
    const number = ++asked;
    next.onload = () => number === asked && (picture.src = next.src);
    next.src = `${picture.dataset.preview}?${typed}`;
  };
  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(refresh, PREVIEW_DELAY_MS);
  });
  if (form.querySelector("[aria-invalid]")) refresh();
}
