// Worlds and what goes with them, as texts in IndexedDB. The game cannot wait for that, so it works on a copy in memory.
//
// A page may close before a write has ended. So each text also goes to `localStorage`, if it fits, until IndexedDB has it.
// Whatever is found there at the start is carried over, and that includes all that release 2 stored.
import { answerTo, openDatabase } from "./database.js";

const KEPT_HERE = /^borough\/(worlds|damaged|scenarios|pictures)\//;
/** Milliseconds after which a write that failed is tried again. */
const RETRY = 2000;
/** Milliseconds for which the game shows a notice. */
const NOTICE = 6000;

/** Gives what a function gives, or `undefined` where the browser allows no `localStorage` or that is full. */
function locally(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** `tell` shows the player a line of text. */
export async function openStorage(tell) {
  const database = await openDatabase("borough-worlds", "texts").catch(() => undefined);
  const store = database?.read();
  const [keys, values] = store ? await Promise.all([answerTo(store.getAllKeys()), answerTo(store.getAll())]) : [[], []];
  const texts = new Map(keys.map((key, index) => [key, values[index]]));
  /** The keys whose texts are neither in IndexedDB nor in `localStorage`. */
  const atRisk = new Set();
  let isFailing = !database;
  let toldAt = -Infinity;

  async function write(key) {
    const text = texts.get(key);
    try {
      await database.write(store => (text === undefined ? store.delete(key) : store.put(text, key)));
      isFailing = false;
      if (texts.get(key) === text) atRisk.delete(key);
      locally(local => local.getItem(key) === text && local.removeItem(key));
    } catch {
      if (atRisk.has(key) && performance.now() > toldAt + NOTICE) {
        toldAt = performance.now();
        tell("This world is not saved: this browser's storage is full. Saving is tried again.");
      }
      isFailing = true;
      if (database) setTimeout(() => texts.get(key) === text && write(key), RETRY);
    }
  }

  const otherTabs = new BroadcastChannel("borough-worlds");
  const take = (key, text) => (text === undefined ? texts.delete(key) : texts.set(key, text));
  function change(key, text) {
    take(key, text);
    otherTabs.postMessage([key, text]);
    write(key);
  }

  for (const [key, text] of locally(Object.entries) ?? []) {
    if (KEPT_HERE.test(key)) change(key, text);
  }
  const storage = {
    get: key => texts.get(key),
    keys: () => [...texts.keys()],
    /** Says whether the text is kept, as far as can be told yet. */
    put(key, text) {
      const isNoted = locally(local => !local.setItem(key, text));
      if (!isNoted && isFailing) return false;
      if (isNoted) {
        atRisk.delete(key);
      } else {
        atRisk.add(key);
        // An older text there would win at the next start.
        locally(local => local.removeItem(key));
      }
      change(key, text);
      return true;
    },
    remove(key) {
      locally(local => local.removeItem(key));
      atRisk.delete(key);
      change(key, undefined);
    },
    isAtRisk: () => atRisk.size > 0,
    /** The game sets this, and hears when another tab has written. */
    onChange() {},
  };
  otherTabs.onmessage = ({ data: [key, text] }) => {
    take(key, text);
    storage.onChange();
  };
  return storage;
}
