// Files that are dropped on the page. A basemap is opened as it is. Anything else is imported in a worker first, and becomes a
// town, a drawing or a model.
import { sourceInMemory } from "./loading.js";
import { hashInTheLink, hashOf, inTheLink, keep } from "./towns.js";

/** In the tab's own storage: what an import has to say, until the page has been loaded anew with its town. */
const NOTES = "borough/notes";

export function acceptDrops(signal) {
  try {
    globalThis.boroughNotes = sessionStorage.getItem(NOTES);
    sessionStorage.removeItem(NOTES);
  } catch {
    // Without storage there are none.
  }
  addEventListener("dragover", event => event.preventDefault());
  addEventListener("drop", event => {
    event.preventDefault();
    const files = [...event.dataTransfer.files];
    if (!files.length || document.getElementById("importing").open) return;
    bringIn(files, signal).catch(error => alert(`${files[0].name} was not opened: ${error}`));
  });
}

async function bringIn(files, signal) {
  if (files.length === 1 && /\.basemap$/i.test(files[0].name)) return openTown(files[0].name, await files[0].arrayBuffer(), []);
  const outcome = await imported(files).catch(error => {
    if (!`${error}`.includes("--crs")) throw error;
    const crs = prompt(`${`${error}`.split(";")[0]}.\n\nWhich coordinate system is it in? Type its code, such as EPSG:27700.`);
    return crs ? imported(files, crs) : undefined;
  });
  if (outcome?.basemap) return openTown(`${outcome.name}.basemap`, outcome.basemap, outcome.notes);
  if (outcome && !globalThis.boroughPlace) throw "there is no world to draw it in; open a town first.";
  if (outcome) signal("draw", outcome.entries);
  outcome?.notes.forEach(note => signal("notice", note));
}

/** Gives nothing if it is cancelled. */
function imported(files, crs) {
  const [dialog, step] = ["importing", "step"].map(id => document.getElementById(id));
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  document.exitPointerLock();
  step.textContent = "Fetching the importer…";
  dialog.showModal();
  return new Promise((resolve, reject) => {
    dialog.oncancel = dialog.onsubmit = () => resolve();
    worker.onerror = event => reject(event.message ?? "the importer could not be started.");
    worker.onmessage = ({ data }) => {
      if (data.step) step.textContent = `${data.step[0].toUpperCase()}${data.step.slice(1)}…`;
      else if (data.error) reject(data.error);
      else resolve(data);
    };
    worker.postMessage({ files, settings: JSON.stringify({ ...JSON.parse(globalThis.boroughPlace ?? "{}"), crs }) });
  }).finally(() => {
    worker.terminate();
    dialog.close();
  });
}

async function openTown(fileName, bytes, notes) {
  const own = await hashOf(sourceInMemory(bytes));
  const [name, hash] = [inTheLink("basemap"), hashInTheLink()];
  // A browser calls a second download "town (1).basemap".
  const isTheLinks = name && (hash ? own === hash : fileName.replace(/ ?\(\d+\)(?=\.\w+$)/, "") === name);
  const waitsForAnother = name && hash && globalThis.boroughTown?.hash !== hash;
  const question = `${fileName} is not the town that this link was made in. Leave the link's design, and open ${fileName} by itself?`;
  if (!isTheLinks && waitsForAnother && !confirm(question)) return;
  await keep(isTheLinks ? name : fileName, bytes, own);
  if (notes.length) sessionStorage.setItem(NOTES, notes.join("\n"));
  if (!isTheLinks) history.pushState(null, "", `#${new URLSearchParams({ basemap: fileName })}`);
  // The game would write its own link back.
  history.replaceState = () => {};
  location.reload();
}
