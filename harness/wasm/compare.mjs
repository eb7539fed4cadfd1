// Usage: node compare.mjs MODULE.wasm HARNESS TRACE...
// Fails unless WebAssembly gives exactly the native world hashes and positions.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

const [module, harness, ...traces] = process.argv.slice(2);
const wasm = (await WebAssembly.instantiate(readFileSync(module))).instance.exports;
const native = (...args) => execFileSync(harness, args, { encoding: "utf8" }).trim().split("\n").map((line) => JSON.parse(line));

for (const [x, z] of [[0, 0], [-5000, -5000], [999000000, -999000000]]) {
  const [{ hash }] = native("generate", "--json", "--radius", "400", "--at", `${x},${z}`);
  assert.equal(BigInt.asUintN(64, wasm.world_hash(x, z, 400)).toString(16).padStart(16, "0"), hash, `the world at ${x},${z}`);
  console.log(`wasm32 and native both give ${hash} at ${x},${z}`);
}

assert.ok(traces.length > 0, "no traces were given");
for (const trace of traces) {
  const ticks = native("replay", trace);
  readFileSync(trace).forEach((byte) => wasm.push_trace_byte(byte));
  assert.equal(wasm.replay(), ticks.length, trace);
  ticks.forEach(({ position, tick }) => assert.deepEqual([0, 1, 2].map((axis) => wasm.position(tick - 1, axis) + 0), position, `${trace}, tick ${tick}`));
}
console.log(`wasm32 and native agree on every tick of ${traces.length} traces`);
