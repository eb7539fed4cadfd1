// Fetches the WebAssembly and the basemap. The game's page, its worker and every published site use this.

/** Starts a module. It is stored packed with gzip, since a plain server would send three times as much. */
export async function loadModule(name) {
  const [module, response] = await Promise.all([import(`./${name}.js`), fetch(new URL(`${name}.gzip`, import.meta.url))]);
  if (!response.ok) throw `${name}.gzip is not beside this page (${response.status}).`;
  const unpacked = response.body.pipeThrough(new DecompressionStream("gzip"));
  await module.default({ module_or_path: new Response(unpacked, { headers: { "content-type": "application/wasm" } }) });
  return module;
}

// The game reads a basemap through a source, which has its `size`, `read(start, end)` and `has(start, end)`. That last says
// whether `read` would answer at once, and otherwise starts to fetch those bytes.

export function sourceInMemory(buffer) {
  const bytes = new Uint8Array(buffer);
  return { size: bytes.length, isWhole: true, has: () => true, read: (start, end) => bytes.subarray(start, end) };
}

/** Bytes are fetched in pages of this size. A file of up to `SMALL` bytes is fetched whole. */
const PAGE = 1 << 14;
const SMALL = 1 << 20;
/** Where a basemap's head has its version and the length of its index, and where the index begins. */
const [VERSION, INDEX_LENGTH, INDEX] = [16, 20, 28];

/** A basemap on the page's own server. Only what is needed is fetched, unless the server ignores ranges. */
export async function sourceOnTheServer(name) {
  // Escaped whole, so that a link can name nothing but a file beside this page.
  const url = `./${encodeURIComponent(name)}`;
  const request = async (start, end) => {
    // A browser's cache lets only one request for a file run at a time.
    const response = await fetch(url, { headers: { range: `bytes=${start}-${end - 1}` }, cache: "no-store" });
    if (!response.ok) throw `it is not beside this page (${response.status}).`;
    return response;
  };
  const first = await request(0, PAGE);
  const head = await first.arrayBuffer();
  const size = Number(first.headers.get("content-range")?.split("/")[1]);
  if (first.status !== 206 || size <= head.byteLength) return sourceInMemory(head);
  const numbers = new DataView(head);
  if (!(size > SMALL) || numbers.getUint32(VERSION, true) === 1) return sourceInMemory(await (await fetch(url)).arrayBuffer());

  const pages = new Map([[0, new Uint8Array(head)]]);
  const asked = new Set();
  const pagesOf = (start, end) => Array.from({ length: Math.ceil(end / PAGE) - Math.floor(start / PAGE) }, (_, i) => Math.floor(start / PAGE) + i);
  const lacking = (start, end) => pagesOf(start, Math.min(end, size)).filter(page => !pages.has(page));
  const rangeOf = wanted => [wanted[0] * PAGE, Math.min((wanted.at(-1) + 1) * PAGE, size)];
  function keep(wanted, bytes) {
    const [start, end] = rangeOf(wanted);
    if (bytes.length !== end - start) throw "the server has sent another part of it than was asked for.";
    for (const page of wanted) pages.set(page, bytes.subarray(page * PAGE - start, (page + 1) * PAGE - start));
  }
  async function fetchPages(wanted) {
    if (wanted.length) keep(wanted, new Uint8Array(await (await request(...rangeOf(wanted))).arrayBuffer()));
  }
  /** Most work waits for its pages. What cannot wait holds up the page until they are here. */
  function fetchPagesNow(wanted) {
    const [start, end] = rangeOf(wanted);
    const xhr = new XMLHttpRequest();
    xhr.open("GET", url, false);
    xhr.setRequestHeader("range", `bytes=${start}-${end - 1}`);
    // Such a request can give only text. In this character set, the low half of each character is one byte.
    xhr.overrideMimeType("text/plain; charset=x-user-defined");
    xhr.send();
    const text = xhr.responseText;
    keep(wanted, Uint8Array.from({ length: text.length }, (_, i) => text.charCodeAt(i)));
  }

  await fetchPages(lacking(0, INDEX + numbers.getUint32(INDEX_LENGTH, true)));
  return {
    size,
    has(start, end) {
      const missing = lacking(start, end);
      const due = missing.filter(page => !asked.has(page));
      due.forEach(page => asked.add(page));
      // After a failure the pages are asked for again, so that the game goes on when the network is back.
      fetchPages(due).catch(() => setTimeout(() => due.forEach(page => asked.delete(page)), 2000));
      return missing.length === 0;
    },
    read(start, end) {
      const missing = lacking(start, end);
      if (missing.length) fetchPagesNow(missing);
      const bytes = new Uint8Array(end - start);
      for (const page of pagesOf(start, end)) {
        const from = Math.max(start, page * PAGE);
        bytes.set(pages.get(page).subarray(from - page * PAGE, end - page * PAGE), from - start);
      }
      return bytes;
    },
  };
}
