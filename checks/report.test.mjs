// The tutorial's page, in a real browser. STUDY is the folder that the tutorial was run in.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { errorsOf, launch } from "./chromium.mjs";

const folder = process.env.STUDY;
const browser = await launch();
after(() => browser.close());

async function open(name) {
  const page = await browser.newPage({ viewport: { width: 1100, height: 900 } });
  const [errors, requests] = [errorsOf(page), []];
  page.on("request", (request) => request.url().startsWith("data:") || requests.push(request.url()));
  await page.goto(pathToFileURL(join(folder, name)).href);
  assert.deepEqual([errors, requests.length], [[], 1], "it loads nothing but itself");
  return page;
}

test("it shows the figures, the differences, the views, and maps at one scale", async () => {
  const page = await open("study.html");
  assert.match(await page.locator("tr[data-key=school_5min_residents] td.clear").first().innerText(), /^\+[\d,]+ ± [\d,]+$/);
  assert.match(await page.locator("#differences").innerText(), /streets\.spacing_m\s+160 m\s+80 m[^]*Station quarter/);
  assert.match(await page.locator("#real-cities").innerText(), /Chicago\s+0\.90\s+105/);
  const views = await page.locator("#views img").evaluateAll((images) => images.map((image) => [image.naturalWidth, image.src]));
  assert.deepEqual([views.map(([width]) => width), new Set(views.map(([, source]) => source)).size], [[880, 880, 880, 880], 4]);
  const bars = await page.locator(".map .scale").evaluateAll((bars) => bars.map((bar) => `${bar.textContent} ${Math.round(bar.getBoundingClientRect().width)}`));
  assert.deepEqual([bars.length, new Set(bars).size, await page.locator(".rose").count()], [12, 1, 2]);
});

test("it fits a phone and prints on a few sheets", async () => {
  const page = await open("study.html");
  const overflows = () => page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
  await page.setViewportSize({ width: 380, height: 700 });
  assert.equal(await overflows(), false);
  await page.emulateMedia({ media: "print" });
  await page.setViewportSize({ width: 680, height: 1000 });
  assert.equal(await overflows(), false);
  const sheets = (await page.pdf({ format: "A4", path: join(folder, "study.pdf") })).toString("latin1").match(/\/Type \/Page\b/g).length;
  assert.ok(sheets >= 4 && sheets <= 9, `${sheets} sheets`);
});

test("markup in a name stays text, and the page's own command makes it again", async () => {
  const name = `<img src=x onerror="document.title='run'"> & 'so'`;
  writeFileSync(join(folder, "it's odd.toml"), `[[district]]\nname = ${JSON.stringify(name)}\ncentre = [0, 0]\nradius_m = 150\n`);
  execSync(`borough-harness compare grid "it's odd.toml" --district "$NAME" --seeds 2 --no-views --out odd.html`, { cwd: folder, env: { ...process.env, NAME: name } });
  const [page, first] = [await open("odd.html"), readFileSync(join(folder, "odd.html"))];
  assert.ok((await page.locator("p").first().innerText()).includes(name));
  assert.equal(await page.locator("img, script").count(), 0);
  writeFileSync(join(folder, "odd.html"), "");
  execSync(await page.locator("#command").innerText(), { cwd: folder });
  assert.ok(readFileSync(join(folder, "odd.html")).equals(first));
});
