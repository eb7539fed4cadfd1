// The page around the game. It finds the town and the stored worlds, and then starts the game.
import { acceptDrops } from "./dropping.js";
import { offerKeyboard } from "./keyboard.js";
import { loadModule } from "./loading.js";
import { openStorage } from "./storage.js";
import { find, hashInTheLink, inTheLink, useHasher } from "./towns.js";

const signal = (...words) => globalThis.boroughSignal?.(...words);

// The game changes the fragment without this event, so it means that somebody has pasted a link.
addEventListener("hashchange", () => location.reload());
// A refused pointer lock is no fault: the game asks again on the next click.
addEventListener("unhandledrejection", event => /pointer.?lock|user gesture/i.test(event.reason) && event.preventDefault());
// iOS has no pointer lock, and the window's library calls it without asking.
Element.prototype.requestPointerLock ??= () => {};
Document.prototype.exitPointerLock ??= () => {};
addEventListener("pagehide", () => signal("save"));
addEventListener("beforeunload", event => {
  signal("save");
  if (globalThis.boroughIsUnsaved || globalThis.boroughStorage?.isAtRisk()) event.preventDefault();
});
document.getElementById("game").addEventListener("webglcontextlost", () => signal("lost"));
// The canvas takes every key, so that no `paste` event comes.
addEventListener("keydown", event => {
  if (event.target.id === "keyboard" || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "v") return;
  Promise.resolve().then(() => navigator.clipboard.readText()).then(
    text => signal("paste", text),
    () => alert("This browser does not let the page read the clipboard, so type the text."),
  );
}, true);

function stop(error) {
  const cover = document.getElementById("cover");
  if (cover.className !== "stopped") {
    cover.className = "stopped";
    document.getElementById("message").textContent = `Borough could not be loaded: ${error}`;
  }
}

globalThis.boroughHasTouch = matchMedia("(pointer: coarse)").matches;
globalThis.boroughPrepare = async (hasher, start) => {
  useHasher(hasher);
  try {
    globalThis.boroughStorage = await openStorage(text => signal("notice", text));
    const name = inTheLink("basemap");
    if (name) globalThis.boroughTown = { name, ...(await find(name, hashInTheLink())) };
    start();
  } catch (error) {
    stop(error);
  }
};
if (globalThis.boroughHasTouch) offerKeyboard(signal);
acceptDrops(signal);
loadModule("borough").catch(stop);
