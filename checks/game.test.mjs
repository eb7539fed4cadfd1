// The browser build, played in Chromium. SITE is the folder that scripts/web makes.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { after, test } from "node:test";
import { PNG } from "pngjs";
import { errorsOf, launch } from "./chromium.mjs";

const files = new Map(readdirSync(process.env.SITE).map((name) => [`/${name}`, readFileSync(join(process.env.SITE, name))]));
const town = readFileSync(new URL("../snapshots/towns/riverside-1.basemap", import.meta.url));
files.set("/riverside.basemap", town);
const types = { ".html": "text/html", ".js": "text/javascript" };
/** The bytes that have been sent of each file. */
const sent = new Map();
const server = createServer(({ url, headers }, response) => {
  const name = url === "/" ? "/index.html" : url;
  const [file, type] = [files.get(name), { "content-type": types[extname(name)] ?? "text/plain" }];
  if (!file) return response.writeHead(404).end();
  // Some servers ignore ranges.
  const [, start, last] = (!name.includes("whole") && /bytes=(\d+)-(\d+)/.exec(headers.range)) || [];
  const body = start ? file.subarray(Number(start), Number(last) + 1) : file;
  sent.set(name, (sent.get(name) ?? 0) + body.length);
  const range = start && { "content-range": `bytes ${start}-${Number(start) + body.length - 1}/${file.length}` };
  response.writeHead(start ? 206 : 200, { ...type, ...range }).end(body);
});
await once(server.listen(0, "127.0.0.1"), "listening");
const home = `http://127.0.0.1:${server.address().port}/`;
const browser = await launch();
after(() => Promise.all([browser.close(), server.close()]));

/** A browser that has never been here. */
async function visit(context, fragment, { quality = "low", using = browser, ...settings } = {}) {
  const page = await using.newPage({ viewport: { width: 800, height: 500 }, ...settings });
  context.after(() => page.close());
  page.setDefaultTimeout(120_000);
  const errors = errorsOf(page);
  // Drawing in software is slow, so there is little to draw.
  const options = `quality = "${quality}"\nview_distance_m = 48\nfar_view_m = 500\nhelp_at_start = false\nday_speed = 0\nsensitivity = 5`;
  await page.addInitScript((text) => (localStorage["borough/options"] ??= text), options);
  await page.goto(home + fragment);
  return [page, errors];
}

/** The title tells where the player is and what is in sight. */
async function titled(page, pattern) {
  await page.waitForFunction((source) => new RegExp(source).test(document.title), pattern.source, { polling: 100 });
  return page.title();
}

/** Waits for the world to load, and gives the game the pointer if the browser has not yet. */
async function enter(page) {
  if ((await titled(page, /^(?!.*loading).*holding/)).includes("click to look")) await page.mouse.click(400, 250);
  await titled(page, /^(?!.*click to look)/);
}

/** Both at once, so that no slow frame comes between them and takes the button for held. */
const click = (page) => Promise.all([page.mouse.down(), page.mouse.up()]);

/** Each key and text that the browser's database holds. */
const texts = (page) => page.evaluate(async () => {
  const { answerTo, openDatabase } = await import("./database.js");
  const store = (await openDatabase("borough-worlds", "texts")).read();
  const [keys, values] = await Promise.all([answerTo(store.getAllKeys()), answerTo(store.getAll())]);
  return keys.map((key, index) => [key, values[index]]);
});

async function until(isDone) {
  for (let tries = 1200; !(await isDone()); tries--) {
    assert.ok(tries > 0, `it never came to ${isDone}`);
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}

const stored = (page, text) => until(async () => (await texts(page)).some(([, it]) => it.includes(text)));

const worlds = async (page) => (await texts(page)).filter(([key]) => key.includes("/worlds/")).map(([, text]) => JSON.parse(text));

/** Opens the planner's panel of a window of 1280 x 720, and waits until it has been drawn. */
async function openThePlanner(page) {
    await page.bringToFront();
  await titled(page, /holding/);
  await page.locator("#game").press("p");
  await titled(page, /planner/);
  await frames(page, 3);
}

const frames = (page, count) => page.evaluate(async (count) => { while (count--) await new Promise(requestAnimationFrame); }, count);

/** Where that panel has its controls. */
const [DIAGONALS, FLIP] = [[1176, 489], [925, 69]];

async function changeAKey(page) {
  await openThePlanner(page);
  await page.mouse.click(...DIAGONALS);
  await page.waitForURL(/diagonals/);
}

/** Takes a tool from above, clicks the corners, and waits for the link to have the stroke. */
async function draw(page, tool, corners) {
  await page.bringToFront();
  if (!/bird's-eye|drawing/.test(await titled(page, /holding/))) await page.locator("#game").press("Tab");
  await page.keyboard.press(tool);
  await titled(page, /drawing/);
  const marks = (link) => link.split(/points|polygon/).length;
  const before = marks(page.url());
  for (const corner of corners) await page.mouse.click(...corner);
  await page.keyboard.press("Enter");
  await page.waitForURL((url) => marks(url.href) > before);
}

async function assertShowsAStreet(page) {
  const { data } = PNG.sync.read(await page.screenshot());
  const pixels = Array.from({ length: data.length / 4 }, (_, i) => data.subarray(4 * i, 4 * i + 3));
  const share = (is) => pixels.filter((pixel) => is(...pixel)).length / pixels.length;
  const sky = share((red, _, blue) => blue > 200 && blue > red + 25);
  const leaves = share((red, green, blue) => green > red + 15 && green > blue + 25);
  const asphalt = share((red, _, blue) => red > 55 && blue < 125 && Math.abs(red - blue) < 20);
  assert.ok(sky > 0.03 && leaves > 0.01 && asphalt > 0.05, `${sky} sky, ${leaves} leaves, ${asphalt} asphalt`);
}

test("the first download is under 5 MB, from a server that compresses nothing", async (context) => {
  const [page] = await visit(context, "#scenario=flat");
  await titled(page, /holding/);
  const bytes = [...sent.values()].reduce((sum, count) => sum + count);
  console.log(`${bytes} bytes`);
  assert.ok(bytes < 5e6 && !sent.has("/importer.gzip"));
});

test("it draws the city, walks, breaks a block, and finds it still broken after a reload", async (context) => {
  const [page, errors] = await visit(context, "#scenario=grid&seed=2&at=0,-30&look=0,0");
  await enter(page);
  await assertShowsAStreet(page);

  await page.keyboard.down("w");
  await titled(page, /walk 0,\d+,-3[3-9]/);
  await page.keyboard.up("w");
  await page.mouse.move(400, 10);
  await page.mouse.move(400, 490);
  await page.waitForURL(/look=[\d.]+,-90/);
  await stored(page, '\\"velocity\\":[0.0,0.0,0.0]');
  const [, x, y, z] = (await titled(page, /(asphalt|marking)\w* at/)).match(/at \[(-?\d+), (\d+), (-?\d+)\]/).map(Number);
  await click(page);
  const hole = new RegExp(`masonry at \\[${x}, ${y - 1}, ${z}\\]`);
  await titled(page, hole);
  await stored(page, '\\"air\\"');

  // The browser ends the lock by itself when Escape is pressed, and passes no key on.
  await page.evaluate(() => document.exitPointerLock());
  await titled(page, /menu/);
  await page.reload();
  await titled(page, hole);
  assert.deepEqual(errors, []);
});

test("every pass runs in WebGL2", async (context) => {
  const [page, errors] = await visit(context, "#scenario=grid&seed=2&at=0,-30&look=0,0", { quality: "medium", viewport: { width: 480, height: 320 } });
  await enter(page);
  await assertShowsAStreet(page);
  assert.deepEqual(errors, []);
});

test("it draws through WebGPU where there is one", async (context) => {
  const using = await launch(["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader", "--enable-features=Vulkan", "--use-vulkan=swiftshader"]);
  const [page, errors] = await visit(context, "#scenario=grid&seed=2&at=0,-30&look=0,0", { using, quality: "medium", viewport: { width: 480, height: 320 } });
  context.after(() => using.close());
  await enter(page);
  await assertShowsAStreet(page);
  assert.deepEqual([await page.evaluate(() => !!document.getElementById("game").getContext("webgpu")), errors], [true, []]);
});

test("a change in the planner's panel goes into the link, which opens the same corner elsewhere", async (context) => {
  const [page] = await visit(context, "#scenario=flat&at=12.5,70,-7.5&look=45,-10&mode=fly&time=18:30", { viewport: { width: 1280, height: 720 } });
  await titled(page, /fly 12,70,-8/);
  await changeAKey(page);
  const link = page.url();
  await page.close();
  const [other, errors] = await visit(context, new URL(link).hash, { viewport: { width: 160, height: 110 }, deviceScaleFactor: 3, quality: "medium" });
  await titled(other, /fly 12,70,-8/);
  await stored(other, '\\"diagonals\\":4');
  assert.deepEqual([other.url(), errors], [link, []]);
});

test("a street that is drawn with the mouse goes into the link, and out again when it is undone", async (context) => {
  const [page, errors] = await visit(context, "#scenario=flat");
  await titled(page, /holding/);
  await page.locator("#game").press("Tab");
  await titled(page, /bird's-eye/);
  await page.keyboard.press("4");
  await page.mouse.click(300, 250);
  await titled(page, /drawing/);
  await page.mouse.click(500, 250);
  await page.keyboard.press("Enter");
  await page.waitForURL(/points/);
  await page.keyboard.press("Control+z");
  await page.waitForURL((url) => !url.hash.includes("points"));
  assert.deepEqual(errors, []);
});

test("a full store is reported, and written once there is room", async (context) => {
  const [page] = await visit(context, "#scenario=flat&at=0,0&look=0,-90");
  await stored(page, "header");
  await page.evaluate(() => {
    globalThis.put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = () => { throw new DOMException("full", "QuotaExceededError"); };
    for (let size = 1 << 22, count = 0; size >= 1; ) {
      try { localStorage.setItem(`filler${count++}`, "x".repeat(size)); } catch { size >>= 1; }
    }
  });
  await enter(page);
  await click(page);
  await page.waitForFunction(() => boroughStorage.isAtRisk());
  await until(async () => page.keyboard.press("Space", { delay: 300 }).then(async () => /not saved/.test(await page.title())));
  await page.evaluate(() => void (IDBObjectStore.prototype.put = globalThis.put));
  await stored(page, '\\"air\\"');
});

test("a bad link gets a message, as text", async (context) => {
  const [page, errors] = await visit(context, `#scenario=${encodeURIComponent("<b>gird</b>")}`);
  await page.locator("#cover.stopped").waitFor();
  assert.match(await page.locator("#message").innerText(), /This link cannot be opened.*<b>gird<\/b>/);
  assert.deepEqual([await page.locator("b").count(), errors], [0, []]);
});

test("a link opens a real town beside the page, and a name leads somewhere in it", async (context) => {
  const [page, errors] = await visit(context, "#basemap=riverside.basemap");
  await enter(page);
  await page.keyboard.press("g");
  await titled(page, /find/);
  await page.waitForTimeout(2000);
  await page.keyboard.type("rill school");
  await page.keyboard.press("Enter");
  await titled(page, /walk 1[4-9]\d,\d+,\d+/);
  assert.deepEqual([page.url().includes("basemap=riverside.basemap"), errors], [true, []]);
});

const drop = (page, name, bytes) => page.evaluate(([name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  dispatchEvent(new DragEvent("drop", { dataTransfer }));
}, [name, [...bytes]]);

test("a dropped town keeps the link under any name, and a damaged one replaces nothing", async (context) => {
  const [page] = await visit(context, "#basemap=mine.basemap&at=20,4");
  await page.locator("#cover.stopped").waitFor();
  assert.match(await page.locator("#message").innerText(), /mine.basemap: it is not beside this page/);
  await drop(page, "mine (1).basemap", town);
  await titled(page, /walk 2\d,\d+,\d /);
  const refusal = page.waitForEvent("dialog").then((dialog) => dialog.accept().then(() => dialog.message()));
  await drop(page, "mine.basemap", town.subarray(0, 900));
  assert.match(await refusal, /mine.basemap was not opened/);
  await page.reload();
  await titled(page, /walk 2\d,\d+,\d /);
});

const riverside = new URL("../snapshots/towns/riverside.osm", import.meta.url).pathname;

/** The file that the harness writes into an empty folder, after `prepare` has put its own there. */
function madeBy(command, name, prepare = () => {}) {
  const folder = mkdtempSync(join(tmpdir(), "borough-"));
  prepare(folder);
  execFileSync(process.env.HARNESS, [...command, "--out", name], { cwd: folder, stdio: "ignore" });
  const bytes = readFileSync(join(folder, name));
  rmSync(folder, { recursive: true });
  return bytes;
}

test("a map that is dropped is imported in a worker and kept, and so is a GeoPackage", async (context) => {
  const [page, errors] = await visit(context, "#scenario=flat");
  await titled(page, /holding/);
  const exported = madeBy(["export", "--basemap", riverside], "council.gpkg");
  for (const [name, bytes] of [["riverside.osm", readFileSync(riverside)], ["council.gpkg", exported]]) {
    await drop(page, name, bytes);
    await page.waitForFunction((stem) => globalThis.boroughTown?.name.startsWith(stem), name.split(".")[0]);
    await titled(page, /holding/);
  }
  assert.deepEqual(errors, []);
});

test("an import can be cancelled, and a file that is refused says why", async (context) => {
  const [page] = await visit(context, "#scenario=flat");
  await titled(page, /holding/);
  await drop(page, "riverside.osm", readFileSync(riverside));
  await page.evaluate(() => document.querySelector("#importing button").click());
  const refusal = page.waitForEvent("dialog").then((dialog) => dialog.accept().then(() => dialog.message()));
  await drop(page, "site.dwg", Buffer.from("AC1032\0\0\0\0\0\0"));
  assert.match(await refusal, /site.dwg was not opened.*DXF/s);
  assert.doesNotMatch(page.url(), /basemap/);
});

test("a site's boundary that is dropped on a town is drawn in it", async (context) => {
  const [page, errors] = await visit(context, "#basemap=riverside.basemap");
  await titled(page, /holding/);
  await page.waitForFunction(() => globalThis.boroughPlace);
  const [latitude, longitude] = JSON.parse(await page.evaluate(() => boroughPlace)).origin;
  const ring = [[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]].map(([east, north]) => [longitude + east / 1000, latitude + north / 1000]);
  await drop(page, "Mill field.geojson", Buffer.from(JSON.stringify({ type: "Feature", geometry: { type: "Polygon", coordinates: [ring] } })));
  await page.waitForURL(/Mill.{1,3}field/);
  assert.deepEqual(errors, []);
});

test("a city is fetched by ranges, and whole from a server that ignores them", async (context) => {
  // A street with a house every 80 m, in each of 100 rows of 12 km.
  const feature = (properties, type, coordinates) => ({ type: "Feature", properties, geometry: { type, coordinates } });
  const features = Array.from({ length: 100 }, (_, row) => row * 0.0012).flatMap((y) => [
    feature({ highway: "residential", name: `Row ${Math.round(y / 0.0012)}` }, "LineString", [[0, y], [0.108, y]]),
    ...Array.from({ length: 150 }, (_, house) => house * 0.00072).map((x) =>
      feature({ building: "house", name: randomUUID() + randomUUID() }, "Polygon", [[[0, 1], [1, 1], [1, 2], [0, 2], [0, 1]].map(([east, north]) => [x + east * 1e-4, y + north * 1e-4])])),
  ]);
  const write = (folder) => writeFileSync(join(folder, "city.geojson"), JSON.stringify({ type: "FeatureCollection", features }));
  const city = madeBy(["import", "city.geojson"], "city.basemap", write);
  for (const name of ["city.basemap", "whole.basemap"]) {
    files.set(`/${name}`, city);
    const [page, errors] = await visit(context, `#basemap=${name}`);
    await enter(page);
    assert.equal(sent.get(`/${name}`) < city.length / 2, name === "city.basemap", `${sent.get(`/${name}`)} of ${city.length} bytes`);
    await page.keyboard.press("g");
    await titled(page, /find/);
    await page.waitForTimeout(2000);
    await page.keyboard.type("Row 97");
    await page.keyboard.press("Enter");
    await titled(page, /walk -?\d+,\d+,-6\d{3}/);
    assert.deepEqual(errors, []);
    await page.close();
  }
});

test("a world that release 2 left in localStorage is carried over", async (context) => {
  const [page] = await visit(context, "#scenario=flat&at=0,0&look=0,-90");
  await enter(page);
  await click(page);
  await stored(page, '\\"air\\"');
  const saved = await texts(page);
  const [other] = await visit(context, "borough.js");
  await other.evaluate((saved) => saved.forEach(([key, text]) => (localStorage[key] = text)), saved);
  await other.goto(`${home}#scenario=flat`);
  await titled(other, /(?<!grass) at \[/);
  await stored(other, '\\"air\\"');
  await other.waitForFunction(() => Object.keys(localStorage).every((key) => !key.includes("/worlds/")));
});

/** Another tab of the same browser. */
async function tab(browserContext, fragment) {
  const page = await browserContext.newPage();
  page.setDefaultTimeout(120_000);
  await page.addInitScript(() => (localStorage["borough/options"] ??= 'quality = "low"\nview_distance_m = 32\nfar_view_m = 0\nhelp_at_start = false'));
  await page.goto(home + fragment);
  return page;
}

test("two tabs of one world keep each other's edits, even if one is closed at once", async (context) => {
  const shared = await browser.newContext({ viewport: { width: 800, height: 500 } });
  context.after(() => shared.close());
  const [first, second] = [await tab(shared, "#scenario=flat&at=1,1&look=0,-90"), await tab(shared, "#scenario=flat&at=5,5&look=0,-90")];
  for (const page of [second, first]) {
    await page.bringToFront();
    await enter(page);
    await click(page);
    await titled(page, /dirt at/);
  }
  await first.goto("about:blank");
  await second.bringToFront();
  await stored(second, "[1,63,1]");
  await stored(second, "[5,63,5]");
  const [world, ...others] = await worlds(second);
  assert.deepEqual([JSON.parse(world.chunks[0][2]).map((edit) => edit.from).sort(), others], [[[1, 63, 1], [5, 63, 5]], []]);
});

test("two tabs keep each other's changes and drawings, and each its own place", async (context) => {
  const shared = await browser.newContext({ viewport: { width: 1280, height: 720 } });
  context.after(() => shared.close());
  const first = await tab(shared, "#scenario=flat&at=1,1");
  await changeAKey(first);
  await stored(first, "diagonals\\\\");
  const second = await tab(shared, `${new URL(first.url()).hash.replace(/at=[^&]*/, "at=40,40")}`);
  await titled(second, /walk 40,/);
  await first.bringToFront();
  await first.keyboard.press("p");
  await draw(first, "4", [[600, 300], [800, 300]]);
  await stored(first, "points");

  await openThePlanner(second);
  await second.mouse.click(...FLIP);
  await stored(second, '\\"shown\\":\\"a');
  const sideB = async () => JSON.parse((await worlds(second))[0].notes.planner).b;
  assert.match((await sideB()).scenario, /points/);
  await second.keyboard.press("p");
  await draw(second, "5", [[600, 300], [700, 300], [700, 380], [600, 380]]);
  await stored(second, "polygon");
  assert.match((await sideB()).earlier[0], /points/);

  await first.bringToFront();
  await first.reload();
  await titled(first, /holding/);
  await first.waitForURL((url) => url.hash.includes("points") && url.hash.includes("at=1.50"));
  assert.match(JSON.stringify(await sideB()), /polygon/);
});

test("a box that is filled again after a break stays filled, though another tab has edited its chunk", async (context) => {
  const shared = await browser.newContext({ viewport: { width: 800, height: 500 } });
  context.after(() => shared.close());
  const [first, second] = [await tab(shared, "#scenario=flat&at=2,8&look=0,-50"), await tab(shared, "#scenario=flat&at=9,9&look=0,-90")];
  const edits = async () => JSON.parse((await worlds(first))[0].chunks[0][2]).map((edit) => edit.block);
  await first.bringToFront();
  await enter(first);
  const [, place] = (await titled(first, /grass at/)).match(/at \[(.*)\]/);
  await first.keyboard.press("b");
  await first.mouse.move(400, 250);
  await first.mouse.move(790, 250);
  await titled(first, new RegExp(`grass at \\[(?!${place})`));
  for (const key of "br") await first.keyboard.press(key);
  const [filled] = (await titled(first, /(?<!grass) at/)).match(/\w+(?= at)/);
  await click(first);
  await stored(first, '\\"air\\"');
  await second.bringToFront();
  await enter(second);
  await click(second);
  await stored(second, "[9,63,9]");
  await first.bringToFront();
    // A tab that loses the pointer opens its menu.
  await first.evaluate(() => document.exitPointerLock());
  await titled(first, /menu/);
  await first.keyboard.press("Escape");
  await titled(first, /walk/);
  await first.keyboard.press("r");
  await until(async () => (await edits()).at(-1) === filled);
  assert.deepEqual(await edits(), ["air", "air", filled]);
});

test("a design that is flipped away after the view has moved is no longer drawn", async (context) => {
  const tower = { version: 3, base: "flat", building: [{ polygon: [[-30, -20], [30, -20], [30, 0], [-30, 0]], floors: 20 }] };
  const link = `#scenario=${encodeURIComponent(JSON.stringify(tower))}&at=0,20&bird=0,64,10,0,-20,150`;
  const [page, errors] = await visit(context, link, { viewport: { width: 1280, height: 720 } });
  /** The share of the pixels above the middle of the picture that are neither grass nor sky. */
  const built = async () => {
    await frames(page, 3);
    await titled(page, /^(?!.*loading)/);
    const { data } = PNG.sync.read(await page.screenshot({ clip: { x: 500, y: 130, width: 280, height: 200 } }));
    return data.filter((red, i) => i % 4 === 0 && red >= data[i + 1] && red >= data[i + 2]).length / (data.length / 4);
  };
  await titled(page, /bird's-eye/);
  // The tower is then in the ring of chunks that are kept, but not wanted.
  await page.locator("#game").focus();
  await page.keyboard.down("s");
  await titled(page, /bird's-eye -?\d+,\d+,([5-9]\d|\d{3}) /);
  await page.keyboard.up("s");
  await openThePlanner(page);
  assert.ok((await built()) > 0.02);
  await page.mouse.click(...FLIP);
  await page.waitForURL((url) => !url.hash.includes("polygon"));
  assert.deepEqual([await built(), errors], [0, []]);
});

test("a link shows what it names in the world that has it, and destroys nothing", async (context) => {
  const shared = await browser.newContext({ viewport: { width: 1280, height: 720 } });
  context.after(() => shared.close());
  const page = await tab(shared, "#scenario=flat");
  await titled(page, /holding/);
  await changeAKey(page);
  const changed = new URL(page.url()).hash;
  await page.goto("about:blank");
  for (const [fragment, side] of [["#scenario=flat", "a"], [changed, "b"]]) {
    const other = await tab(shared, fragment);
    await stored(other, `\\"shown\\":\\"${side}`);
    const [world, ...more] = await worlds(other);
    const { a, b } = JSON.parse(world.notes.planner);
    assert.deepEqual([a.scenario.includes("diagonals"), b.scenario.includes("diagonals"), more], [false, true, []]);
    await other.close();
  }
});

test("a damaged save is set aside, and lost graphics are reported after saving", async (context) => {
  const [page] = await visit(context, "#scenario=flat");
  await stored(page, "header");
  const [key] = (await texts(page)).find(([key]) => key.includes("/worlds/"));
  await page.goto(`${home}borough.js`);
  await page.evaluate((key) => (localStorage[key] = "{torn"), key);
  await page.goto(`${home}#scenario=flat`);
  await titled(page, /holding/);
  await until(async () => (await texts(page)).some(([key, text]) => key.includes("/damaged/") && text === "{torn"));
  await page.evaluate(() => document.getElementById("game").getContext("webgl2").getExtension("WEBGL_lose_context").loseContext());
  await page.locator("#cover.stopped").waitFor();
  assert.match(await page.locator("#message").innerText(), /graphics[^]*saved/);
});
