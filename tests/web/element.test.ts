// The element in a page: how it reads from a server, what it costs, and how it fails.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import type { Browser, Page } from "playwright-core";
import { addPlayer, assertShows, launch, playToEnd, press, Server, withPage } from "./browser";
import { bytesOf, digestOf, makeDesk, shell, splitFrames } from "./recordings";

const desk = makeDesk();
shell("rdvenc desk.mkv -o desk.rdv");
const server = new Server();
let browser: Browser;
let site: string;
before(async () => {
  [browser, site] = await Promise.all([launch(), server.start()]);
});
after(() => browser.close());

function onSite(body: (page: Page) => Promise<void>): Promise<void> {
  return withPage(browser, async (page) => {
    await page.goto(site);
    await body(page);
  });
}

test("a large file is read only where it is shown, and a failing server gives an error", () => {
  shell(`head -c $((256 * 256 * 4 * 160)) /dev/urandom >noise.raw
         rdvenc noise.raw --raw 256x256:bgr0@10 -c rle --keyint 0.4 -o noise.rdv`);
  const digests = splitFrames(shell("list_frames --rgba <noise.rdv"), 256, 256).map(digestOf);
  assert.ok(bytesOf("noise.rdv").length > 30e6);
  return onSite(async (page) => {
    server.sentBytes = 0;
    await addPlayer(page, { src: "noise.rdv" });
    await assertShows(page, 0, digests);
    await page.evaluate(() => player().seek(12.25));
    await assertShows(page, 122, digests);
    assert.equal(await page.evaluate(() => player().duration), 16);
    await page.waitForTimeout(500);
    assert.ok(server.sentBytes < 6e6, `${server.sentBytes} bytes were sent`);

    await page.evaluate(() => player().seekFrame(140));
    await playToEnd(page, 2);
    await assertShows(page, 159, digests);

    server.refusesAll = true;
    await page.evaluate(() => player().seek(6));
    server.refusesAll = false;
    assert.match(await page.getByRole("alert").innerText(), /^noise.rdv: .*status 403/);
  });
});

test("a server without ranges works", () =>
  onSite(async (page) => {
    assert.equal(await addPlayer(page, { src: "whole/desk.rdv", start: "0:08.2" }), undefined);
    await assertShows(page, 82, desk);
  }));

test("the menu shows any speed that the page sets", () =>
  onSite(async (page) => {
    await addPlayer(page, { src: "desk.rdv", speed: "5" });
    assert.equal(await page.locator("#speed option:checked").textContent(), "5×");
    await page.getByLabel("Speed").selectOption("2");
    assert.equal(await page.evaluate(() => player().playbackRate), 2);
  }));

test("a missing file and one of another kind give errors that name the cause", () =>
  onSite(async (page) => {
    assert.match((await addPlayer(page, { src: "missing.rdv" })) ?? "", /status 404/);
    assert.match((await addPlayer(page, { src: "desk.mkv" })) ?? "", /not an .rdv file/);
    await page.evaluate(() => {
      player().src = "desk.rdv";
      return new Promise((resolve) => player().addEventListener("loadeddata", () => resolve(0)));
    });
    await assertShows(page, 0, desk);
  }));

test("a frame that contradicts its digest is never shown", () => {
  shell("rdvenc desk.mkv --keyint 1 -o - | spoil_digest 4 >wrong-digest.rdv");
  return onSite(async (page) => {
    assert.equal(await addPlayer(page, { src: "wrong-digest.rdv" }), undefined);
    await page.evaluate(() => player().seekFrame(3));
    await assertShows(page, 3, desk);
    await press(page, "Tab", ".");
    await assertShows(page, 10, desk);
    assert.match(await page.locator("#notices").innerText(), /lost frames 4 to 9/);

    await addPlayer(page, { src: "wrong-digest.rdv" });
    await page.evaluate(() => player().remove());
    await playToEnd(page, 4);
    await assertShows(page, 99, desk);
  });
});

test("several players are independent, and removing one ends its worker", () =>
  onSite(async (page) => {
    await addPlayer(page, { src: "desk.rdv" });
    await addPlayer(page, { src: "desk.rdv", start: "1.5" });
    await page.evaluate(() => player(0).focus());
    await press(page, ".");
    await assertShows(page, 1, desk, 0);
    await assertShows(page, 15, desk, 1);
    await page.evaluate(() => {
      location.hash = "frame=90&player=2";
      return new Promise((resolve) => player(1).addEventListener("seeked", () => resolve(0)));
    });
    await assertShows(page, 1, desk, 0);
    await assertShows(page, 90, desk, 1);

    assert.equal(page.workers().length, 2);
    const closed = Promise.race(page.workers().map((worker) => new Promise((resolve) => worker.on("close", resolve))));
    await page.evaluate(() => player(0).remove());
    await closed;
    assert.equal(page.workers().length, 1);
    await page.evaluate(() => player().seekFrame(5));
    await assertShows(page, 5, desk);
  }));

test("a paused player runs no script and no animation", () =>
  onSite(async (page) => {
    await addPlayer(page, { src: "desk.rdv", autoplay: "" });
    await page.waitForFunction(() => player().frame > 1);
    await page.evaluate(() => player().pause());
    await press(page);
    const session = await page.context().newCDPSession(page);
    await session.send("Performance.enable");
    const scriptSeconds = async () =>
      (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ScriptDuration")?.value;
    // The worker may still be sending what it had decoded ahead, so this waits for a quiet half second.
    let quiet = false;
    for (let attempt = 0; attempt < 20 && !quiet; ++attempt) {
      const start = await scriptSeconds();
      await new Promise((resolve) => setTimeout(resolve, 500));
      quiet = start !== undefined && start === (await scriptSeconds());
    }
    assert.ok(quiet);
    assert.equal(await page.evaluate(() => player().shadowRoot?.getAnimations().length), 0);
  }));
