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

test("it opens with the answer, and shows the targets, the views, and maps at one scale", async () => {
  const page = await open("study.html");
  assert.match(await page.locator("#answer").innerText(), /First draft has about \d+ more homes[^]*takes away 106 homes[^]*it harms 1 window[^]*Chosen design has[^]*none of the [\d,]+ windows/);
  assert.match(await page.locator("#targets").innerText(), /First draft[^]*terraced houses\s+15%, within 5 points\s+1\d%\s+✓ met[^]*Chosen design[^]*homes\s+140, within 3%\s+140\s+✓ met/);
  assert.match(await page.locator(".schedule").last().innerText(), /In all\s+1\.56\s+140\s+21\s+119[^]*The brief\s+140\s+21\s+119/);
  assert.match(await page.locator("#balance").innerText(), /Homes\s+106\s+\d+\s+\+\d+/);
  assert.match(await page.locator("tr[data-key=dwellings] td.clear").first().innerText(), /^\+[\d,]+ ± [\d,]+$/);
  assert.match(await page.locator("#differences").innerText(), /districts\s+none\s+Back lands/);
  assert.match(await page.locator("#real-cities").innerText(), /Chicago\s+0\.90\s+105/);
  assert.deepEqual(await page.locator("#views h3").allInnerTexts(), ["From West Road", "From above"]);
  const views = await page.locator("#views img").evaluateAll((images) => images.map((image) => [image.naturalWidth, image.src]));
  assert.deepEqual([views.map(([width]) => width), new Set(views.map(([, source]) => source)).size], [Array(6).fill(880), 6]);
  const bars = await page.locator(".map .scale").evaluateAll((bars) => bars.map((bar) => `${bar.textContent} ${bar.firstChild.getBBox().width}`));
  assert.deepEqual([bars.length, new Set(bars).size, await page.locator(".rose").count()], [39, 1, 3]);
  assert.ok(await page.locator("use").evaluateAll((uses) => uses.every((use) => document.querySelector(use.href.baseVal))));
  assert.match(await page.locator(".names").first().textContent(), /High Street/);
});

test("the page of options marks those that none beats, for any two figures, and its commands work", async () => {
  const vary = ["homes=150,200,250", "buildings.max_floors=4,6,9"].map((values) => `--vary "district.Back lands.${values}"`).join(" ");
  execSync(`borough-harness sweep --scenario site.toml --district "Back lands" --sun --out options.html ${vary}`, { cwd: folder });
  const page = await open("options.html");
  const check = async (signs) => {
    const cards = await page.locator(".option").evaluateAll((cards) =>
      cards.map((card) => [card.classList.contains("best"), ...[...card.querySelectorAll(".value")].map((it) => it.textContent)]));
    const best = cards.map(([isBest]) => isBest);
    const merits = cards.map(([, ...words]) => words.map((it, axis) => signs[axis] * parseFloat(it.split(": ")[1].replace(",", ""))));
    // Rounding may hide which of two is ahead, so a tie may go either way.
    merits.forEach(([x, y], index) => {
      const others = merits.toSpliced(index, 1);
      assert.ok(best[index] ? !others.some(([a, b]) => a > x && b > y) : others.some(([a, b]) => a >= x && b >= y), `option ${index + 1}`);
    });
    assert.deepEqual(await page.locator(".dot").evaluateAll((dots) => dots.map((dot) => dot.classList.contains("best")).reverse()), best);
    return best;
  };
  const first = await check([1, 1]);
  const unscripted = await browser.newPage({ javaScriptEnabled: false });
  await unscripted.goto(page.url());
  assert.equal(await unscripted.locator(".option.best").count(), first.filter(Boolean).length);
  await page.locator("select.figure").nth(1).selectOption("residents");
  assert.notDeepEqual(await check([1, 1]), first);
  await page.locator("select.better").nth(1).selectOption("-1");
  assert.ok((await check([1, -1])).every(Boolean));
  const command = await page.locator(".option pre").last().innerText();
  assert.match(execSync(command.replace("borough", "borough-harness scenario"), { cwd: folder }).toString(), /homes = 250[^]*max_floors = 9/);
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
  assert.ok(sheets >= 8 && sheets <= 20, `${sheets} sheets`);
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
