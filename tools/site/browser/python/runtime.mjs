// Starts Python in a worker, for the lab's kernel and for the book's figures alike.
// It tells the page what it is doing, with messages {lecturelib: {text, share, failed}}.

const here = (name) => new URL(name, import.meta.url).href;
const tell = (text, more) => postMessage({ lecturelib: { text, ...more } });
const plainFetch = fetch;

export async function get(name, cache = "no-cache") {
  const answer = await plainFetch(here(name), { cache });
  if (!answer.ok) throw new Error(`${name} is not on the server (${answer.status})`);
  return answer;
}

// A file's name changes with its content, so a kept copy is used however old it is.
async function download({ file, size }, count) {
  const read = async (cache) => {
    const counter = new TransformStream({ transform: (chunk, next) => (count(chunk.length), next.enqueue(chunk)) });
    const bytes = await new Response((await get(file, cache)).body.pipeThrough(counter)).arrayBuffer();
    if (bytes.byteLength !== size) throw new Error(`${file} is incomplete`);
    return bytes;
  };
  return read("force-cache").catch(() => read("reload")); // what was kept may be an error
}

async function start({ packages: forKernel, indexURL: _, ...options }) {
  tell("Downloading Python…", { share: 0 });
  const [index, source] = await Promise.all([(await get("index.json")).json(), (await get("lecturelib_packages.py")).text()]);
  const first = index.packages.filter((entry) => !entry.onDemand && (forKernel || !entry.labOnly));
  const wanted = [index.interpreter, index.stdlib, ...first];
  const total = wanted.reduce((sum, entry) => sum + entry.size, 0);
  let done = 0;
  const megabytes = (bytes) => Math.round(Math.min(bytes, total) / 1e6);
  const count = (bytes) => {
    if (megabytes(done) === megabytes((done += bytes))) return;
    tell(`Downloading Python: ${megabytes(done)} of ${megabytes(total)} MB…`, { share: done / total });
  };
  const files = new Map(wanted.map((entry) => [here(entry.file), download(entry, count)]));
  const all = Promise.all(files.values());
  globalThis.fetch = async (address, ...rest) => {
    const file = files.get(String(address));
    return file ? new Response(await file, { headers: { "Content-Type": "application/wasm" } }) : plainFetch(address, ...rest);
  };
  const interpreter = import(here(`${index.home}/pyodide.mjs`)).then(({ loadPyodide }) =>
    loadPyodide({ ...options, indexURL: here(`${index.home}/`), stdLibURL: here(index.stdlib.file), lockFileContents: { info: index.info, packages: {} }, packageBaseUrl: here(".") }),
  );
  const [pyodide] = await Promise.all([interpreter, all]);
  globalThis.fetch = plainFetch;

  tell("Starting Python…");
  pyodide.FS.writeFile(`${pyodide.runPython("import sysconfig; sysconfig.get_path('purelib')")}/lecturelib_packages.py`, source);
  const installer = pyodide.pyimport("lecturelib_packages");
  for (const entry of first) installer.unpack(await files.get(here(entry.file)));
  files.clear();
  installer.fetch_on_import(here("."), JSON.stringify(index.packages.filter((entry) => entry.onDemand)), tell);
  if (forKernel) installer.prepare_kernel();
  return pyodide;
}

export async function loadPyodide(options = {}) {
  try {
    return await start(options);
  } catch (error) {
    tell(`Python did not load (${error.message}). Check your connection, then reload this page.`, { failed: true });
    throw error;
  }
}
