// The one Python of a page. It starts when it is first asked, and answers one job at a time.

/**
 * @typedef {{right: boolean, message: string}} Verdict
 * @typedef {object} Reply
 * @property {string} [html]
 * @property {string} [error]
 * @property {string} [printed]
 * @property {Record<string, string>} [files]
 * @property {Record<string, Verdict>} [verdicts]
 * @typedef {{loaded: number, total: number}} Progress
 * @typedef {object} Job
 * @property {{widget: string, request: object, upload?: Blob}} message
 * @property {(progress: Progress) => void} onProgress
 * @property {() => void} onBegun
 * @property {(reply: Reply) => void} onReply
 */

/** @type {Worker | undefined} */
let worker;
/** @type {Job[]} the first is with the worker */
const jobs = [];

/** @param {Job} job */
export function submit(job) {
  if (jobs.push(job) === 1) sendFirst();
}

/**
 * End a job with this error. Running Python cannot be interrupted, so the next job gets a new worker.
 * @param {Job} job
 * @param {string} error
 */
export function stop(job, error) {
  if (job === jobs[0]) {
    worker?.terminate();
    worker = undefined;
  }
  finish(job, { error });
}

function sendFirst() {
  worker ??= newWorker();
  worker.postMessage(jobs[0].message);
}

/**
 * @param {Job} job
 * @param {Reply} reply
 */
function finish(job, reply) {
  const place = jobs.indexOf(job);
  jobs.splice(place, 1);
  if (place === 0 && jobs.length) sendFirst();
  job.onReply(reply);
}

function newWorker() {
  const made = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** @param {string} cause */
  const fail = (cause) => stop(jobs[0], `Python could not go on. Try again, or reload the page. ${cause}`);
  made.addEventListener("message", ({ data }) => {
    if (made !== worker) return;
    if (data.progress) jobs.forEach((job) => job.onProgress(data.progress));
    if (data.begun) jobs[0].onBegun();
    if (data.reply) finish(jobs[0], data.reply);
    if (data.failure) fail(data.failure);
  });
  made.addEventListener("error", (event) => {
    if (made === worker && jobs.length) fail(event.message ?? "Its script did not load.");
  });
  return made;
}
