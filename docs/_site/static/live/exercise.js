// A pencil problem: sends the typed answers to the checker, and shows its verdicts.
import { all, one } from "./page.js";
import { Widget } from "./widget.js";

/** @param {HTMLFormElement} form */
export function exercise(form) {
  const widget = new Widget(form, "exercise", "Python will load into this page when you first check an answer.");
  const name = one(form, ".student", HTMLInputElement);
  const problem = one(form, ".problem", HTMLElement);
  const kind = form.dataset.kind;
  let student = name.value; // whose problem is on show
  /** @type {Set<Element>} questions without a verdict yet: each request has them all, as only the newest is kept */
  const waiting = new Set();

  function newProblem() {
    const wanted = name.value;
    widget.ask({ kind, student: wanted }, (reply) => {
      if (!reply.html || wanted === student) return;
      problem.innerHTML = reply.html;
      student = wanted;
    });
  }

  /** @param {HTMLElement} question */
  function cells(question) {
    return all(question, "tbody tr", Element).map((row) => all(row, "input", HTMLInputElement).map((box) => box.value));
  }

  /** @param {Element} asked */
  function check(asked) {
    waiting.add(asked);
    const questions = all(problem, ".question", HTMLElement).filter((question) => waiting.has(question));
    const answers = Object.fromEntries(questions.map((question) => [question.dataset.letter, cells(question)]));
    widget.ask({ kind, student, answers }, ({ verdicts }) => {
      for (const question of questions) {
        waiting.delete(question);
        const letter = question.dataset.letter ?? "";
        const isAsSent = JSON.stringify(cells(question)) === JSON.stringify(answers[letter]);
        if (isAsSent) showVerdict(question, verdicts?.[letter]);
      }
    });
  }

  /**
   * @param {Element} question
   * @param {import("./python.js").Verdict} [verdict]
   */
  function showVerdict(question, verdict) {
    const shown = one(question, ".verdict", HTMLElement);
    shown.textContent = verdict?.message ?? "";
    shown.classList.toggle("right", verdict?.right ?? false);
  }

  /** @param {Element} element a box or a button */
  function send(element) {
    const question = element.closest(".question");
    if (question) check(question);
    else newProblem();
  }

  form.addEventListener("submit", ({ submitter }) => submitter && send(submitter));
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault(); // the browser would press the form's first button
    send(event.target);
  });
  form.addEventListener("input", ({ target }) => {
    const question = target instanceof Element && target.closest(".question");
    if (question) showVerdict(question);
  });
}
