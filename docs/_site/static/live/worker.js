// Runs Python away from the page, so that the page can always scroll, and can stop Python.
const HOME = new URL("../../python/", import.meta.url).href;
/** @type {RequestInit} a stored copy is used only if the site has not been rebuilt since */
const FRESH = { cache: "no-cache" };

/**
 * Pyodide fetches its own files and reports no progress, so every fetch is counted here.
 * @param {number} total the bytes of all the files
 */
function countDownloads(total) {
  const plainFetch = globalThis.fetch;
  let loaded = 0;
  globalThis.fetch = async (address) => {
    /** @returns {never} */
    const lost = () => {
      const failure = `The file ${address} could not be loaded.`;
      postMessage({ failure }); // Pyodide would only log it, and wait for ever
      throw new Error(failure);
    };
    const response = await plainFetch(address, FRESH).catch(lost);
    const body = (response.ok && response.body) || lost();
    const counter = new TransformStream({
      transform(chunk, next) {
        loaded += chunk.length;
        postMessage({ progress: { loaded, total } });
        next.enqueue(chunk);
      },
    });
    body.pipeTo(counter.writable).catch(lost);
    // A browser compiles WebAssembly only if it has this type, which many web servers do not give it.
    return new Response(counter.readable, { headers: { "Content-Type": "application/wasm" } });
  };
}

async function start() {
  const { bytes } = await (await fetch(`${HOME}size.json`, FRESH)).json();
  countDownloads(bytes);
  const packages = fetch(`${HOME}packages.zip`).then((response) => response.arrayBuffer());
  /** @type {typeof import("pyodide")} */
  const { loadPyodide } = await import(`${HOME}pyodide.js`);
  const { default: createPyodideModule } = await import(`${HOME}pyodide.asm.js`);
  const pyodide = await loadPyodide({ indexURL: HOME, createPyodideModule });
  pyodide.unpackArchive(await packages, "zip");
  return pyodide.pyimport("docs._site.widgets").respond;
}

/** @param {unknown} error */
function fail(error) {
  postMessage({ failure: String(error).trim().split("\n").at(-1) });
}

const started = start();
started.catch(fail);

addEventListener("message", async ({ data: { widget, request, upload } }) => {
  try {
    const respond = await started;
    const bytes = upload ? [new Uint8Array(await upload.arrayBuffer())] : [];
    postMessage({ begun: true });
    postMessage({ reply: JSON.parse(respond(widget, JSON.stringify(request), ...bytes)) });
  } catch (error) {
    fail(error);
  }
});
