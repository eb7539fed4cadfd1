// Usage: node compare.mjs MODULE.wasm HARNESS (TRACE | F.basemap)...
// Fails unless WebAssembly gives exactly the native world hashes and positions.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

const [module, harness, ...files] = process.argv.slice(2);
const [towns, traces] = [true, false].map((isTown) => files.filter((file) => file.endsWith(".basemap") === isTown));
const wasm = (await WebAssembly.instantiate(readFileSync(module))).instance.exports;
const native = (...args) => execFileSync(harness, args, { encoding: "utf8" }).trim().split("\n").map((line) => JSON.parse(line));

for (const [x, z] of [[0, 0], [-5000, -5000], [999000000, -999000000]]) {
  const [{ hash }] = native("generate", "--json", "--radius", "400", "--at", `${x},${z}`);
  assert.equal(BigInt.asUintN(64, wasm.world_hash(x, z, 400)).toString(16).padStart(16, "0"), hash, `the world at ${x},${z}`);
  console.log(`wasm32 and native both give ${hash} at ${x},${z}`);
}

for (const [town, drawing] of towns.flatMap((town) => [[town, []], [town, ["--scenario", "snapshots/towns/redrawn.toml"]]])) {
  const [{ hash }] = native("generate", "--json", "--radius", "500", "--basemap", town, ...drawing);
  readFileSync(town).forEach((byte) => wasm.push_byte(byte));
  assert.equal(BigInt.asUintN(64, wasm.town_hash(500, drawing.length / 2)).toString(16).padStart(16, "0"), hash, town);
  console.log(`wasm32 and native both give ${hash} in ${town}`, ...drawing);
}

assert.ok(traces.length > 0 && towns.length > 0, "traces and basemaps must be given");
for (const trace of traces) {
  const ticks = native("replay", trace);
  readFileSync(trace).forEach((byte) => wasm.push_byte(byte));
  assert.equal(wasm.replay(), ticks.length, trace);
  ticks.forEach(({ position, tick }) => assert.deepEqual([0, 1, 2].map((axis) => wasm.position(tick - 1, axis) + 0), position, `${trace}, tick ${tick}`));
}
console.log(`wasm32 and native agree on every tick of ${traces.length} traces`);
