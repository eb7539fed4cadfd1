// Finds the town that a link names. One that was dropped on the page is kept under its hash, and the name of its file leads to that.
import { answerTo, openDatabase } from "./database.js";
import { sourceInMemory, sourceOnTheServer } from "./loading.js";

export const inTheLink = wanted => [...new URLSearchParams(location.hash.slice(1))].find(([key]) => key.toLowerCase() === wanted)?.[1].trim();
export const hashInTheLink = () => inTheLink("basemap_hash") ?? /"basemap_hash":"(\w+)"/.exec(inTheLink("scenario") ?? "")?.[1];

/** The game calls this with a function that gives a source's hash, and that throws why it is no basemap. */
export let useHasher;
const hasher = new Promise(resolve => (useHasher = resolve));
export const hashOf = async source => (await hasher)(source);

const towns = () => openDatabase("borough", "towns");

async function kept(key) {
  const value = await towns().then(database => answerTo(database.read().get(key))).catch(() => undefined);
  return typeof value === "string" ? kept(value) : value;
}

export async function keep(name, bytes, hash) {
  // Worlds may have been made in the town that has had this name.
  const former = await kept(name);
  const formerHash = former && (await hashOf(sourceInMemory(former)).catch(() => undefined));
  await (await towns()).write(store => {
    if (formerHash) store.put(former, `hash/${formerHash}`);
    store.put(bytes, `hash/${hash}`);
    store.put(`hash/${hash}`, name);
  });
}

/** Of the sound copies, the one with the link's hash, or else the first. */
export async function find(name, hash) {
  const stored = key => kept(key).then(bytes => bytes && sourceInMemory(bytes));
  const served = () => sourceOnTheServer(name).catch(error => Promise.reject(`${error} If you have the file, drop it here.`));
  let first, failure;
  for (const open of [() => stored(`hash/${hash}`), () => stored(name), served]) {
    try {
      const source = await open();
      const town = source && { source, hash: await hashOf(source) };
      if (town && (!hash || town.hash === hash)) return town;
      first ??= town;
    } catch (error) {
      failure = error;
    }
  }
  if (!first) throw `${name}: ${failure}`;
  return first;
}
