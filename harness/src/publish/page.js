// The tour of a published site. The game draws, and this tells it what to show and from where.
const element = id => document.getElementById(id);
const site = JSON.parse(element("site").textContent);
const signal = (...words) => globalThis.boroughSignal?.(...words);
const buttons = [...element("options").children];
let [option, stop, isFree] = [0, 0, false];

function refresh() {
  buttons.forEach((button, index) => button.setAttribute("aria-pressed", index === option));
  document.querySelectorAll("[data-option]").forEach(part => (part.hidden = part.dataset.option !== `${option}`));
  element("tour").hidden = isFree;
  element("free").hidden = !isFree;
  element("stop").textContent = site.stops[stop].name;
  element("count").textContent = `${stop + 1} of ${site.stops.length}`;
  element("back").disabled = stop === 0;
  const isLast = stop + 1 === site.stops.length;
  element("next").disabled = isLast;
  element("next").className = isLast ? "" : "first";
  element("walk").className = isLast ? "first" : "";
}

function goTo(index) {
  [stop, isFree] = [index, false];
  signal(site.stops[stop].verb, site.stops[stop].numbers.join());
  refresh();
}

buttons.forEach((button, index) => button.addEventListener("click", () => {
  option = index;
  signal("show", site.scenarios[option]);
  refresh();
  if (isFree) element("game").focus();
}));
element("back").addEventListener("click", () => goTo(stop - 1));
element("next").addEventListener("click", () => goTo(stop + 1));
element("again").addEventListener("click", () => goTo(0));
element("walk").addEventListener("click", () => {
  isFree = true;
  signal("walk");
  refresh();
  element("figures").open = false;
  element("game").focus();
});
element("game").addEventListener("webglcontextlost", () => signal("lost"));
// iOS has no pointer lock, and the window's library calls it without asking.
Element.prototype.requestPointerLock ??= () => {};
Document.prototype.exitPointerLock ??= () => {};

element("figures").open = innerWidth >= 900 && innerHeight > 480;
refresh();
try {
  if (location.protocol === "file:") throw "this page needs a web server. In its folder, run: python3 -m http.server";
  const { loadModule, sourceOnTheServer } = await import("./loading.js");
  const town = site.basemap && sourceOnTheServer(site.basemap).catch(error => Promise.reject(`${site.basemap}: ${error}`));
  if (town) globalThis.boroughTown = { name: site.basemap, source: await town };
  globalThis.boroughVisit = site.scenarios[0];
  globalThis.boroughHasTouch = matchMedia("(pointer: coarse)").matches;
  globalThis.boroughHasStarted = () => goTo(0);
  await loadModule("borough");
} catch (error) {
  if (element("cover").className !== "stopped") {
    element("cover").className = "stopped";
    element("message").textContent = `The town could not be loaded: ${error}`;
  }
}
