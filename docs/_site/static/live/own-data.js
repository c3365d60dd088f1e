// "Your own data": hands a file or pasted text to Python, and offers the files that come back.
import { all, one } from "./page.js";
import { Widget } from "./widget.js";

/** @param {HTMLFormElement} form */
export function ownData(form) {
  const widget = new Widget(form, "own_data", "Python will load into this page when you give it a table.");
  const chooser = one(form, "input[type=file]", HTMLInputElement);
  const pasted = one(form, "textarea", HTMLTextAreaElement);
  const results = one(form, ".results", HTMLElement);

  function clearResults() {
    for (const link of all(results, "a[download]", HTMLAnchorElement)) URL.revokeObjectURL(link.href);
    results.replaceChildren();
  }

  /** @param {import("./python.js").Reply} reply */
  function show(reply) {
    clearResults();
    results.innerHTML = reply.html ?? "";
    for (const link of all(results, "a[download]", HTMLAnchorElement)) {
      link.href = URL.createObjectURL(new Blob([reply.files?.[link.download] ?? ""]));
    }
    if (reply.error?.includes("`")) one(form, ".reading", HTMLDetailsElement).open = true; // it names an option
  }

  function analyse() {
    const file = chooser.files?.[0];
    const upload = file ?? new Blob([pasted.value]);
    const isTooLarge = upload.size > Number(form.dataset.mostBytes);
    if (isTooLarge || (!file && !upload.size)) {
      widget.stop("");
      clearResults();
      widget.say("failed", isTooLarge ? (form.dataset.tooLarge ?? "") : "Choose a file or paste a table first.");
      return;
    }
    widget.ask({ file_name: file?.name ?? null, settings: Object.fromEntries(new FormData(form)) }, show, { upload });
  }

  form.addEventListener("submit", analyse);
  form.addEventListener("change", ({ target }) => {
    if (target === chooser) pasted.value = "";
    if (target === chooser || (target instanceof HTMLSelectElement && form.dataset.state !== "waiting")) analyse();
  });
  pasted.addEventListener("input", (event) => {
    chooser.value = "";
    if (event instanceof InputEvent && event.inputType === "insertFromPaste") analyse();
  });
  one(form, ".example", HTMLButtonElement).addEventListener("click", () => {
    form.reset();
    pasted.value = form.dataset.example ?? "";
    analyse();
  });

  // A file may be dropped anywhere. Otherwise the browser would leave the page to show it.
  document.addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    chooser.files = event.dataTransfer.files;
    chooser.dispatchEvent(new Event("change", { bubbles: true }));
  });
}
