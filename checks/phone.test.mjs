// A published site and the game itself, on a phone: Chromium with touch at 390 x 700.
// SITE is the folder that scripts/web makes, and HARNESS the program. SHOTS may name a folder for screenshots.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";

import { errorsOf, launch } from "./chromium.mjs";

const folder = mkdtempSync(join(tmpdir(), "borough-"));
copyFileSync(new URL("../snapshots/towns/riverside-1.basemap", import.meta.url), join(folder, "riverside.basemap"));
const today = `version = 2\nbasemap = "riverside.basemap"\n[[view]]\nname = "From the <b>bridge</b>"\nat = [20, 4]\nlook = [90, 0]\n`;
writeFileSync(join(folder, "a.toml"), `name = "Today"\n${today}`);
writeFileSync(join(folder, "b.toml"), `name = "A tower"\n${today}[[building]]\npolygon = [[100, 20], [118, 20], [118, 45], [100, 45]]\nfloors = 14\n`);
execFileSync(process.env.HARNESS, ["publish", "a.toml", "b.toml", "--out", "tour", "--web", process.env.SITE], { cwd: folder });

const types = { ".html": "text/html", ".js": "text/javascript" };
const server = createServer(({ url }, response) => {
  const [, site, name] = url.split("/");
  const from = site === "tour" ? join(folder, site) : name?.endsWith(".basemap") ? folder : process.env.SITE;
  const path = join(from, name || "index.html");
  if (!existsSync(path)) return response.writeHead(404).end();
  response.writeHead(200, { "content-type": types[extname(path)] ?? "text/plain" }).end(readFileSync(path));
});
await once(server.listen(0, "127.0.0.1"), "listening");
const browser = await launch();
after(() => Promise.all([browser.close(), server.close(), rmSync(folder, { recursive: true })]));

async function phone(context, path, options) {
  const page = await browser.newPage({ viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true });
  context.after(() => page.close());
  page.setDefaultTimeout(120_000);
  const [errors, input] = [errorsOf(page), await page.context().newCDPSession(page)];
  if (options) await page.addInitScript((text) => (localStorage["borough/options"] ??= text), options);
  await page.goto(`http://127.0.0.1:${server.address().port}/${path}`);
  const fingers = (type, ...points) => input.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
  /** Waits until the game's line of state matches, and gives it. */
  const state = async (pattern) => {
    const line = (source) => new RegExp(source).exec(document.documentElement.dataset.status ?? document.title)?.input;
    return (await page.waitForFunction(line, pattern.source, { polling: 100 })).jsonValue();
  };
  const shoot = (name) => process.env.SHOTS && page.waitForTimeout(2500).then(() => page.screenshot({ path: join(process.env.SHOTS, `${name}.png`) }));
  return { page, errors, fingers, state, shoot };
}

test("a published site is at most 5 MB without its basemap", () => {
  const names = readdirSync(join(folder, "tour")).filter((name) => !name.endsWith(".basemap"));
  const bytes = names.reduce((sum, name) => sum + gzipSync(readFileSync(join(folder, "tour", name))).length, 0);
  console.log(`${bytes} bytes with gzip`);
  assert.ok(bytes > 1e6 && bytes <= 5e6);
});

test("a visitor takes the tour, flips an option and walks, and nothing is stored", async (context) => {
  const { page, errors, fingers, state, shoot } = await phone(context, "tour/");
  await state(/bird's-eye.*Today$/);
  await shoot("tour-above");
  const homes = () => page.locator("summary").innerText().then((text) => parseInt(text.replace(",", "")));
  const before = await homes();
  await page.getByRole("button", { name: "Next" }).tap();
  await state(/walk 2\d,\d+,\d .*Today/);
  assert.equal(await page.locator("#stop").innerText(), "From the <b>bridge</b>");
  await page.getByRole("button", { name: "A tower" }).tap();
  await state(/walk 2\d,.*A tower$/);
  assert.ok((await homes()) > before + 20);
  await page.locator("summary").tap();
  await shoot("tour-option");

  await page.getByRole("button", { name: "Walk here" }).tap();
  await fingers("touchStart", [90, 540]);
  await fingers("touchMove", [90, 480]);
  await state(/walk (2[5-9]|3\d),/);
  await fingers("touchEnd");
  await shoot("tour-walk");
  await page.keyboard.press("Escape");
  await page.keyboard.press("p");
  await page.waitForTimeout(1000);
  await state(/\| walk /);
  assert.deepEqual([await page.evaluate(() => localStorage.length + location.hash.length), errors], [0, []]);
});

test("in the game, fingers close the help, look, build, pinch the map and draw a street", async (context) => {
  const { page, errors, fingers, state, shoot } = await phone(context, "game/#scenario=flat&at=0,0&look=0,0", "view_distance_m = 48\nfar_view_m = 500");
  const tap = (x, y) => page.touchscreen.tap(x, y).then(() => page.waitForTimeout(1200));
  await state(/^(?!.*loading).*holding 64 stone$/);
  await shoot("game-help");
  await fingers("touchStart", [300, 250]);
  await fingers("touchMove", [300, 450]);
  await fingers("touchEnd");
  await state(/grass at/);
  await page.waitForFunction(() => localStorage["borough/options"].includes("help_at_start = false"));
  await tap(342, 516);
  await state(/holding 63 stone/);
  await shoot("game-walk");
  for (const [x, panel] of [[38, "menu"], [175, "inventory"]]) {
    await tap(x, 32);
    await state(new RegExp(panel));
    await shoot(`game-${panel}`);
    await tap(38, 32);
    await state(/walk/);
  }

  await tap(85, 32);
  await page.waitForURL(/bird=.*,220&/);
  await fingers("touchStart", [150, 300], [240, 300]);
  await fingers("touchMove", [105, 300], [285, 300]);
  await fingers("touchEnd");
  await page.waitForURL(/bird=.*,110&/);
  await shoot("game-map");
  await tap(215, 605);
  await state(/drawing/);
  for (const x of [80, 300, 300]) await tap(x, 330);
  await page.waitForURL(/points/);
  await shoot("game-drawn");
  await tap(133, 32);
  await state(/planner/);
  await shoot("game-planner");
  // A finger that scrolls over the sliders changes none of them.
  const link = page.url().split("&at=")[0];
  for (const y of [660, 640, 620, 600, 580, 560]) {
    await fingers("touchStart", [220, y]);
    await fingers("touchMove", [224, y - 25]);
    await fingers("touchMove", [228, y - 60]);
    await fingers("touchEnd");
    await page.waitForTimeout(500);
  }
  await shoot("game-scrolled");
  await tap(38, 32);
  await state(/drawing/);
  assert.equal(page.url().split("&at=")[0], link);
  assert.deepEqual(errors, []);
});

test("a phone's keyboard types into the game, and may correct its own guesses", async (context) => {
  const { page, errors, state } = await phone(context, "game/#basemap=riverside.basemap", "view_distance_m = 48\nfar_view_m = 0\nhelp_at_start = false");
  await state(/^(?!.*loading).*holding/);
  await page.locator("#game").press("g");
  await page.waitForFunction(() => document.activeElement.id === "keyboard");
  // Such a keyboard sends text, and no keys.
  await page.keyboard.insertText("rill schol");
  await page.locator("#keyboard").evaluate((field) => field.setSelectionRange(field.value.length - 5, field.value.length));
  await page.keyboard.insertText("school");
  await page.waitForTimeout(2000);
  await page.keyboard.press("Enter");
  await state(/walk 1[4-9]\d,\d+,\d+/);
  assert.deepEqual(errors, []);
});
