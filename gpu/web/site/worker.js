// Imports files off the page's own thread. The importer is a module of its own, which only this fetches.
import { loadModule } from "./loading.js";

onmessage = async ({ data: { files, settings } }) => {
  try {
    const importer = await loadModule("importer");
    const dropped = new importer.Dropped();
    for (const file of files) dropped.add(file.name, new Uint8Array(await file.arrayBuffer()));
    const { name, basemap, entries, notes } = dropped.bring_in(settings, step => postMessage({ step }));
    postMessage({ name, basemap: basemap?.buffer, entries, notes }, basemap ? [basemap.buffer] : []);
  } catch (error) {
    const hasStopped = error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
    postMessage({ error: hasStopped ? "it may be too large for a browser; `borough-harness import` makes a basemap of it." : `${error}` });
  }
};
