// Compiles, in Pyodide itself, the modules that lessons import. packages.py runs this once.
// Arguments: Pyodide's folder, a zip of the packages, and the zip of .pyc files to write.
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [core, packages, result] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${core}/pyodide.mjs`));
const pyodide = await loadPyodide();
pyodide.FS.writeFile("/packages.zip", readFileSync(packages));
pyodide.runPython(`
import importlib.util, marshal, sys, sysconfig, zipfile

zipfile.ZipFile("/packages.zip").extractall(sysconfig.get_path("purelib"))
sys.dont_write_bytecode = False
import IPython, anywidget, ipywidgets, micropip, PIL.JpegImagePlugin, pandas, matplotlib.pyplot
import matplotlib.backends.backend_agg, numpy.random, scipy.linalg, scipy.spatial, scipy.stats

UNCHECKED = importlib.util.MAGIC_NUMBER + bytes([1] + [0] * 11)  # valid without its source
with zipfile.ZipFile("/bytecode.zip", "w") as archive:
    for spec in {s.origin: s for m in list(sys.modules.values()) if (s := getattr(m, "__spec__", None))}.values():
        if str(spec.origin).endswith(".py"):
            name = spec.origin.split("site-packages/")[-1].split(".zip/")[-1]
            archive.writestr(name, UNCHECKED + marshal.dumps(spec.loader.get_code(spec.name)))
`);
writeFileSync(result, pyodide.FS.readFile("/bytecode.zip"));
