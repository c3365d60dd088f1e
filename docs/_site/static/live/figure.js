// A live figure: sends its controls and edited equations to Python, and draws the scene that comes back.
import { makeDraggable } from "./handles.js";
import { all, one, update } from "./page.js";
import { Widget } from "./widget.js";

const MOST_SECONDS = 10; // an endless loop would hold up every other figure of the page

/** @param {HTMLFormElement} form */
export function figure(form) {
  const widget = new Widget(form, "figure", "Move anything to start. Python will then load into this page.");
  const scene = one(form, ".scene", HTMLElement);
  const printed = one(form, ".printed", HTMLElement);
  const editors = all(form, "textarea", HTMLTextAreaElement);
  const sliders = all(form, "input[type=range]", HTMLInputElement);
  const start = { scene: scene.innerHTML, values: form.dataset.values ?? "" };
  /** @type {Record<string, number[]>} */
  let values = JSON.parse(start.values);
  let resets = 0;

  function editedSources() {
    return Object.fromEntries(editors.filter(isEdited).map((editor) => [editor.dataset.equation, editor.value]));
  }

  function redraw() {
    const request = { name: form.dataset.name, values, edits: editedSources() };
    const seconds = Object.keys(request.edits).length ? MOST_SECONDS : undefined;
    const resetsBefore = resets;
    widget.ask(
      request,
      (reply) => {
        if (resets !== resetsBefore) return;
        if (reply.html) update(scene, reply.html);
        printed.textContent = reply.printed ?? "";
      },
      { seconds },
    );
  }

  function labelControls() {
    for (const slider of sliders) {
      slider.ariaValueText = JSON.parse(slider.dataset.texts ?? "")[slider.valueAsNumber];
      one(slider.parentElement ?? form, "b", HTMLElement).textContent = slider.ariaValueText;
    }
    for (const editor of editors) editor.closest("details")?.classList.toggle("edited", isEdited(editor));
  }

  function reset() {
    if (form.dataset.state === "working" || editors.some(isEdited)) widget.stop("");
    resets += 1;
    form.reset();
    values = JSON.parse(start.values);
    update(scene, start.scene);
    printed.textContent = "";
    labelControls();
    if (form.dataset.state !== "waiting") redraw();
  }

  makeDraggable(scene, () => values, redraw);
  form.addEventListener("input", ({ target }) => {
    labelControls();
    if (target instanceof HTMLInputElement) {
      values[target.name] = new FormData(form).getAll(target.name).map(Number);
      redraw();
    }
  });
  form.addEventListener("submit", redraw);
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) redraw();
  });
  one(form, ".reset", HTMLButtonElement).addEventListener("click", reset);
  labelControls();
}

/** @param {HTMLTextAreaElement} editor */
function isEdited(editor) {
  return editor.value !== editor.defaultValue;
}
