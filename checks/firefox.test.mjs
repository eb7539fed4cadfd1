// The browser build in the system's Firefox, which no driver here can steer. So the page plays by itself, and reports.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, extname, join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";

/** Runs in the page. */
async function play() {
  const report = (result) => fetch("/report", { method: "POST", body: JSON.stringify(result) });
  addEventListener("error", (event) => report({ error: event.message }));
  localStorage["borough/options"] = 'quality = "low"\nview_distance_m = 48\nfar_view_m = 500\nhelp_at_start = false';
  const until = async (isDone) => {
    while (!isDone()) {
      await new Promise((resolve) => setTimeout(resolve, 100));
      if (document.querySelector("#cover.stopped")) return report({ error: document.getElementById("message").textContent });
    }
  };
  await until(() => /^(?!.*loading).*holding/.test(document.title));
  const canvas = document.getElementById("game");
  canvas.dispatchEvent(new KeyboardEvent("keydown", { code: "KeyW", key: "w" }));
  await until(() => /walk 0,\d+,-(3[3-9]|[4-9]\d)/.test(document.title));
  // A canvas can be read only in the frame that drew it.
  await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  const copy = new OffscreenCanvas(80, 50).getContext("2d");
  copy.drawImage(canvas, 0, 0, 80, 50);
  const colours = new Set(new Uint32Array(copy.getImageData(0, 0, 80, 50).data.buffer)).size;
  report({ colours, isSaved: boroughStorage.keys().some((key) => key.includes("/worlds/")) });
}

test("Firefox draws the city, walks in it and saves", { timeout: 240_000 }, async (context) => {
  const types = { ".html": "text/html", ".js": "text/javascript", ".gzip": "application/gzip" };
  const server = createServer(async (request, response) => {
    const name = basename(request.url) || "index.html";
    if (!request.url.startsWith("/")) return response.writeHead(404).end();
    if (name === "report") server.emit("report", JSON.parse(await text(request)));
    if (!types[extname(name)]) return response.writeHead(204).end();
    const file = readFileSync(join(process.env.SITE, name));
    const body = name === "index.html" ? String(file).replace("</head>", () => `<script>(${play})()</script></head>`) : file;
    response.writeHead(200, { "content-type": types[extname(name)] }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  const profile = mkdtempSync(join(tmpdir(), "borough-firefox-"));
  // Whatever Firefox itself would fetch goes to this server as its proxy, and no further.
  const proxy = { type: 1, http: "127.0.0.1", http_port: port, ssl: "127.0.0.1", ssl_port: port, failover_direct: false, allow_bypass: false };
  const settings = { "webgl.force-enabled": true, "network.dns.disabled": true, "browser.aboutwelcome.enabled": false, "datareporting.policy.dataSubmissionEnabled": false, "termsofuse.bypassNotification": true };
  const all = [...Object.entries(proxy).map(([key, value]) => [`network.proxy.${key}`, value]), ...Object.entries(settings)];
  writeFileSync(join(profile, "user.js"), all.map((pair) => `user_pref(${pair.map((it) => JSON.stringify(it))});\n`).join(""));
  server.on("connect", (_, socket) => socket.destroy());
  const address = `http://127.0.0.1:${port}/#scenario=grid&seed=2&at=0,-30&look=0,0`;
  const flags = ["-a", "-s", "-screen 0 800x600x24", "firefox-esr", "--no-remote", "--profile", profile, address];
  const firefox = spawn("xvfb-run", flags, { detached: true, stdio: "ignore", env: { ...process.env, HOME: profile } });
  context.after(async () => {
    process.kill(-firefox.pid);
    await once(firefox, "exit");
    server.close().closeAllConnections();
    rmSync(profile, { recursive: true, force: true, maxRetries: 20 });
  });
  const [result] = await once(server, "report");
  assert.ok(result.colours > 200 && result.isSaved, JSON.stringify(result));
});
