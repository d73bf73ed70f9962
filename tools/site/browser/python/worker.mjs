// The worker behind a page's figures. It runs the lesson's own cells, and has its figures draw.
import { get, loadPyodide } from "./runtime.mjs";

async function start(address) {
  const [pyodide, source, program] = await Promise.all([loadPyodide(), get("lecturelib_figures.py"), get(address)]);
  const { name, cells, files } = await program.json();
  const folderOf = (file) => `/course/${file}`.replace(/\/[^/]*$/, "");
  for (const file of [name, ...files]) pyodide.FS.mkdirTree(folderOf(file));
  for (const file of files) {
    const answer = await get(`../notebooks/${file.split("/").map(encodeURIComponent).join("/")}`);
    pyodide.FS.writeFile(`/course/${file}`, new Uint8Array(await answer.arrayBuffer()));
  }
  pyodide.FS.chdir(folderOf(name));
  pyodide.runPython(await source.text());
  return pyodide.globals.get("Lesson")(JSON.stringify(cells));
}

let started;
onmessage = async ({ data: { id, lesson, request } }) => {
  try {
    const answer = (await (started ??= start(lesson))).answer(JSON.stringify(request));
    const [text, frame] = answer.toJs();
    answer.destroy();
    postMessage({ id, reply: { ...JSON.parse(text), frame } }, [frame.buffer]);
  } catch (error) {
    postMessage({ id, failure: error.message.trim().split("\n").at(-1) });
  }
};
