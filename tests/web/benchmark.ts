// Measures the browser's player on one recording: seeks beside those of rdvdec on one core, and playing at 1x and 4x.
// scripts/measure-browser runs it, and docs/performance.md describes the method.

import { symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import type { Browser, Page } from "playwright-core";
import { addPlayer, launch, playToEnd, Server, withPage } from "./browser";
import { bytesOf, FOLDER, shell } from "./recordings";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seeks: { type: "string", default: "10" },
    repeats: { type: "string", default: "5" },
    speeds: { type: "string", default: "4,1" },
  },
});

// The time that rdvdec reports leaves out the start of its process. Unlike the browser, it converts and shows nothing.
function nativeSeek(frame: number): number {
  const command = `rdvdec -j1 --device cpu --verify --json --frames ${frame} in.rdv`;
  return 1000 * JSON.parse(shell(command).toString()).seconds;
}

// Each seek starts from the first frame in a new player, so that no checkpoint helps it.
async function browserSeek(page: Page, frame: number): Promise<number> {
  await addPlayer(page, { src: "in.rdv" });
  return page.evaluate(async (number) => {
    await new Promise((done) => setTimeout(done, 200));
    const start = performance.now();
    await player().seekFrame(number);
    const milliseconds = performance.now() - start;
    player().remove();
    return milliseconds;
  }, frame);
}

async function measureSeeks(page: Page): Promise<void> {
  const frames: number = JSON.parse(shell("rdvdec --info --json in.rdv").toString()).frames;
  const count = Number(values.seeks);
  for (let i = 1; i <= count; ++i) {
    const frame = Math.round((i * (frames - 1)) / count);
    let [native, inBrowser] = [Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY];
    for (let repeat = 0; repeat < Number(values.repeats); ++repeat) {
      native = Math.min(native, nativeSeek(frame));
      inBrowser = Math.min(inBrowser, await browserSeek(page, frame));
    }
    const ratio = (inBrowser / native).toFixed(2);
    console.log(`seek to frame ${frame}: ${inBrowser.toFixed(0)} ms, native ${native.toFixed(0)} ms, ${ratio} times`);
  }
}

/** Returns the CPU time that all of the browser's processes have used so far. */
async function cpuSeconds(browser: Browser): Promise<number> {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  return processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
}

async function measurePlaying(browser: Browser, page: Page, speed: number): Promise<void> {
  await addPlayer(page, { src: "in.rdv" });
  const cpuBefore = await cpuSeconds(browser);
  const start = performance.now();
  await playToEnd(page, speed);
  const seconds = (performance.now() - start) / 1000;
  const cores = ((await cpuSeconds(browser)) - cpuBefore) / seconds;
  const { duration, pictures, dropped, stalls } = await page.evaluate(() => {
    const result = { duration: player().duration, ...player().statistics };
    player().remove();
    return result;
  });
  const counts = `${pictures} pictures shown, ${dropped} dropped, ${stalls} stalls, ${cores.toFixed(2)} cores busy`;
  console.log(`playing at ${speed}x: ${seconds.toFixed(1)} s, ${(duration / seconds).toFixed(3)}x, ${counts}`);
}

async function main(file: string): Promise<void> {
  symlinkSync(resolve(file), join(FOLDER, "in.rdv"));
  shell("rdvdec in.rdv -o out.html");
  const overhead = bytesOf("out.html").length - 4 * Math.ceil(bytesOf("in.rdv").length / 3);
  console.log(`an export has ${overhead} bytes beside the Base64`);
  const [browser, site] = await Promise.all([launch(), new Server().start()]);
  console.log(`Chromium ${browser.version()}`);
  await withPage(browser, async (page) => {
    await page.goto(site);
    await measureSeeks(page);
    for (const speed of values.speeds.split(",").filter(Boolean)) await measurePlaying(browser, page, Number(speed));
  });
  await browser.close();
}

if (!positionals[0]) throw new Error("the benchmark needs an .rdv file");
void main(positionals[0]);
