// The exported page and the bare page, opened from the disk, and their controls.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { assertShows, launch, press, Server, settled, withPage } from "./browser";
import { bytesOf, digestOf, FOLDER, makeDesk, shell, splitFrames, WEB } from "./recordings";

const MARKUP = "</script><img src=x onerror=alert(1)>";
const desk = makeDesk();
shell(`printf '%s\\n' ';FFMETADATA1' 'title=${MARKUP}' '[CHAPTER]' TIMEBASE=1/10 START=0 END=80 title=Typing \\
         '[CHAPTER]' TIMEBASE=1/10 START=80 END=100 'title=${MARKUP}' >tags.txt
       ffmpeg -i desk.mkv -i tags.txt -map_metadata 1 -c copy tagged.mkv
       rdvenc tagged.mkv -o desk.rdv && rdvdec desk.rdv -o desk.html`);
let browser: Browser;
before(async () => {
  browser = await launch();
});
after(() => browser.close());

const urlOf = (name: string) => pathToFileURL(join(FOLDER, name)).href;

function withExport(url: string, body: (page: Page) => Promise<void>, options?: BrowserContextOptions): Promise<void> {
  const open = async (page: Page) => {
    await page.goto(url);
    await settled(page);
    await body(page);
  };
  return withPage(browser, open, options);
}

test("an export makes no request, and its policy forbids any", () =>
  withPage(browser, async (page) => {
    const requests: string[] = [];
    page.on("request", (request) => requests.push(request.url()));
    await page.goto(urlOf("desk.html"));
    await settled(page);
    await press(page, "End");
    await assertShows(page, 99, desk);
    const fetched = requests.filter((url) => !/^(blob|data):/.test(url));
    assert.deepEqual(fetched, [urlOf("desk.html")]);

    const server = new Server();
    const address = `${await server.start()}desk.rdv`;
    await assert.rejects(page.evaluate((url) => fetch(url, { mode: "no-cors" }), address));
    assert.equal(server.sentBytes, 0);
  }));

test("titles and chapters stay text, and a chapter can be chosen", () =>
  withExport(urlOf("desk.html"), async (page) => {
    await press(page, "i");
    assert.equal(await page.title(), MARKUP);
    assert.equal(await page.getByRole("heading", { level: 1 }).innerText(), MARKUP);
    assert.ok((await page.locator("#statistics").innerText()).includes(MARKUP));
    await page.getByLabel("Chapter").selectOption({ label: MARKUP });
    await settled(page);
    await assertShows(page, 80, desk);
    assert.equal(await page.locator("img").count(), 0);
  }));

test("the buttons have labels, and work with the keyboard alone", () =>
  withExport(urlOf("desk.html"), async (page) => {
    const labels = [];
    for (let i = 0; i < 15; ++i) {
      await page.keyboard.press("Tab");
      const label = await page.evaluate(() => player().shadowRoot?.activeElement?.getAttribute("aria-label"));
      labels.push(label);
      if (label === "Next frame") await press(page, "Enter", "Space");
    }
    const expected = `Position|Play|Previous change|Previous frame|Next frame|Next change|Chapter|Speed|Skip idle time|
      Actual size, 1:1|Save the frame as a PNG|Copy a link to this moment|List the keys|Full screen`;
    assert.deepEqual(labels.slice(0, 14), expected.split(/\|\s*/));
    await assertShows(page, 2, desk);
  }));

test("the timeline seeks, and a frame is saved, linked to and shown in full screen", () =>
  withExport(urlOf("desk.html"), async (page) => {
    const { width = 0 } = (await page.getByRole("slider").boundingBox()) ?? {};
    await page.getByRole("slider").click({ position: { x: 0.845 * width, y: 20 } });
    await settled(page);
    await assertShows(page, 84, desk);

    const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("s")]);
    assert.equal(download.suggestedFilename(), "desk-00084.png");
    await download.saveAs(join(FOLDER, "saved.png"));
    assert.equal(digestOf(shell("ffmpeg -i saved.png -f rawvideo -pix_fmt rgba -")), desk[84]);

    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await page.getByLabel("Copy a link").click();
    await page.getByText("The link is copied").waitFor();
    const link = await page.evaluate(() => navigator.clipboard.readText());
    assert.equal(link, `${urlOf("desk.html")}#t=8.4`);

    await page.keyboard.press("f");
    await page.waitForFunction(() => document.fullscreenElement === player());
    await withExport(link, (other) => assertShows(other, 84, desk));
  }));

test("at a phone's width all controls are in view, in the dark theme too", () =>
  withExport(
    urlOf("desk.html"),
    async (page) => {
      await press(page, "End");
      for (const control of await page.locator("#controls :is(button, select, #clock):visible").all()) {
        const box = await control.boundingBox();
        assert.ok(box && box.x >= 0 && box.x + box.width <= 320 && box.y + box.height <= 568 && box.width >= 24);
      }
      const colour = await page.locator("#player").evaluate((element) => getComputedStyle(element).backgroundColor);
      assert.equal(colour, "rgb(27, 30, 36)");
    },
    { viewport: { width: 320, height: 568 }, colorScheme: "dark" },
  ));

test("a part has just its own frames", () => {
  shell("rdvdec desk.rdv --from 1 --to 8.5 -o part.html");
  return withExport(urlOf("part.html"), async (page) => {
    assert.equal(await page.evaluate(() => player().frameCount), 75);
    await assertShows(page, 0, desk.slice(10));
    await press(page, "End");
    await assertShows(page, 74, desk.slice(10));
  });
});

test("a page of several pieces plays, and one that is cut short plays as an unfinished file", async () => {
  shell(`head -c $((256 * 256 * 4 * 40)) /dev/urandom >noise.raw
         rdvenc noise.raw --raw 256x256:bgr0@10 -c rle -o noise.rdv && rdvdec noise.rdv -o noise.html
         head -c -1000001 noise.html >short.html`);
  const digests = splitFrames(shell("list_frames --rgba <noise.rdv"), 256, 256).map(digestOf);
  await withExport(`${urlOf("noise.html")}#frame=39`, (page) => assertShows(page, 39, digests));
  await withExport(`${urlOf("short.html")}#frame=39`, async (page) => {
    await page.getByText("The file is unfinished").waitFor();
    const last = await page.evaluate(() => player().frameCount - 1);
    assert.ok(last > 30 && last < 39);
    await assertShows(page, last, digests);
  });
});

test("the bare page opens a file that is dropped on it, and its name stays text", () =>
  withPage(browser, async (page) => {
    shell("rdvenc desk.mkv -o plain.rdv");
    await page.goto(pathToFileURL(join(WEB, "rdv.html")).href);
    await page.getByText("Drop an .rdv recording here").waitFor();
    await page.evaluate(
      ({ bytes, name }) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
      },
      { bytes: [...bytesOf("plain.rdv")], name: MARKUP },
    );
    await settled(page);
    await press(page, ".");
    await assertShows(page, 1, desk);
    assert.equal(await page.getByRole("heading", { level: 1 }).innerText(), MARKUP);
  }));
