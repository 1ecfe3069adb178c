// Starts Chromium and a server on loopback, and reads what a player shows.

import assert from "node:assert/strict";
import { createReadStream, statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, join } from "node:path";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import type { RdvPlayerElement } from "../../bindings/web/rdv-player";
import { digestOf, FOLDER, shell, WEB } from "./recordings";

declare global {
  /** Returns a player of the page. It exists only inside the pages of the tests. */
  function player(index?: number): RdvPlayerElement;
}

/** Serves the folder of recordings. Under /whole/ it ignores ranges. */
export class Server {
  sentBytes = 0;
  refusesAll = false;
  private readonly server = createServer((request, response) => {
    const path = request.url ?? "";
    const file = join(path.endsWith("rdv-player.js") ? this.scriptFolder : FOLDER, basename(path));
    const status = statSync(file, { throwIfNoEntry: false });
    if (path === "/") {
      response.writeHead(200, { "Content-Type": "text/html" });
      response.end('<!doctype html><script type="module" src="rdv-player.js"></script><body>');
    } else if (!status || this.refusesAll) {
      response.writeHead(status ? 403 : 404).end();
    } else {
      const range = path.startsWith("/whole/") ? null : /^bytes=(\d+)-(\d+)$/.exec(request.headers.range ?? "");
      const [start, end] = range ? [Number(range[1]), Number(range[2])] : [0, status.size - 1];
      response.writeHead(range ? 206 : 200, {
        "Cache-Control": "no-store",
        "Content-Length": end + 1 - start,
        "Content-Type": file.endsWith(".js") ? "text/javascript" : "application/octet-stream",
        ...(range && { "Content-Range": `bytes ${start}-${end}/${status.size}` }),
      });
      if (file.endsWith(".rdv")) this.sentBytes += end + 1 - start;
      createReadStream(file, { start, end }).pipe(response);
    }
  });

  constructor(private readonly scriptFolder = WEB) {}

  async start(): Promise<string> {
    await new Promise<void>((resolve) => this.server.listen(0, "127.0.0.1", resolve));
    this.server.unref();
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/`;
  }
}

export function launch(...flags: string[]): Promise<Browser> {
  const executablePath = process.env.RDV_CHROMIUM ?? shell("command -v chromium").toString().trim();
  // The second flag keeps the browser from looking up any host for its own services.
  const args = [
    "--autoplay-policy=no-user-gesture-required",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ...flags,
  ];
  return chromium.launch({ executablePath, args });
}

/** Runs `body` with a new page, and fails if a script of the page has thrown. */
export async function withPage(
  browser: Browser,
  body: (page: Page) => Promise<void>,
  options: BrowserContextOptions = {},
): Promise<void> {
  const page = await browser.newPage(options);
  const errors: Error[] = [];
  page.setDefaultTimeout(90_000);
  page.on("pageerror", (error) => errors.push(error));
  await page.addInitScript("globalThis.player = (index = 0) => document.querySelectorAll('rdv-player')[index]");
  try {
    await body(page);
    assert.deepEqual(errors, []);
  } finally {
    await page.close();
  }
}

/** Adds a player to the page, and returns its error once it has opened the file or failed to. */
export function addPlayer(page: Page, attributes: Record<string, string>): Promise<string | undefined> {
  return page.evaluate((all) => {
    const element = document.createElement("rdv-player");
    for (const [name, value] of Object.entries(all)) element.setAttribute(name, value);
    document.body.append(element);
    return new Promise<string | undefined>((resolve) => {
      for (const event of ["loadeddata", "error"]) element.addEventListener(event, () => resolve(element.error));
    });
  }, attributes);
}

/** Waits until the first player shows a picture and is seeking no other. */
export async function settled(page: Page): Promise<void> {
  await page.waitForFunction(() => {
    const part = (id: string) => player()?.shadowRoot?.getElementById(id);
    return part("picture")?.hidden === false && part("spinner")?.hidden;
  });
}

export async function canvasPixels(page: Page, index = 0): Promise<Buffer> {
  const base64 = await page.evaluate((i) => {
    const canvas = player(i).shadowRoot?.getElementById("picture") as HTMLCanvasElement;
    // Reading from a copy keeps the browser from changing how it draws the player's own canvas.
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d") as OffscreenCanvasRenderingContext2D;
    copy.drawImage(canvas, 0, 0);
    const { buffer } = copy.getImageData(0, 0, canvas.width, canvas.height).data;
    return (new Uint8Array(buffer) as Uint8Array & { toBase64(): string }).toBase64();
  }, index);
  return Buffer.from(base64, "base64");
}

export async function assertShows(page: Page, frame: number, digests: string[], index = 0): Promise<void> {
  assert.equal(await page.evaluate((i) => player(i).error ?? player(i).frame, index), frame);
  assert.equal(digestOf(await canvasPixels(page, index)), digests[frame], `the pixels of frame ${frame}`);
}

export async function press(page: Page, ...keys: string[]): Promise<void> {
  for (const key of keys) await page.keyboard.press(key);
  await settled(page);
}

export async function playToEnd(page: Page, speed: number): Promise<void> {
  await page.evaluate((rate) => {
    player().playbackRate = rate;
    player().play();
    return new Promise((resolve, reject) => {
      const fail = () => reject(new Error(player().error));
      if (player().error) fail();
      player().addEventListener("error", fail, { once: true });
      player().addEventListener("ended", () => resolve(0), { once: true });
    });
  }, speed);
}
