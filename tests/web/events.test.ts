// Marks, and the clicks and keys that are drawn over the picture.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import type { Browser, Page } from "playwright-core";
import { addPlayer, assertShows, launch, playToEnd, press, Server, settled, withPage } from "./browser";
import { FOLDER, makeDesk, shell } from "./recordings";

const MARKUP = "</script><img src=x onerror=window.hacked=1>";
const MARKS = [
  { frame: 5, time: 0.5, text: MARKUP },
  { frame: 45, time: 4.5, text: "ログイン済み שלום 🙂" },
  { frame: 45, time: 4.5, text: "on the same repeat" },
  { frame: 83, time: 8.3, text: "done" },
];
// The right button is held across several key frames, and the last click lies outside the picture.
const EVENTS = [
  ...MARKS.map(({ time, text }) => `${Math.round(1000 * time)} mark ${text}`),
  "1000 button_down 1 40 30",
  "1100 button_up 1 40 30",
  "1200 key_down 30 less <b>я",
  "1250 key_up 30 less",
  "1300 key_down 29 Control_L",
  "1350 key_down 46 c",
  "1400 key_up 46 c",
  "1450 key_up 29 Control_L",
  "2000 button_down 3 300 150",
  "7500 button_up 3 300 150",
  "8500 malformed",
  "8900 button_down 1 -5 30",
  "9000 key_down 28 Return",
].sort((a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10));

function addEvents(input: string, output: string): void {
  shell(`rdvenc ${input} -o - | add_events ${EVENTS.map((event) => `'${event}'`).join(" ")} >${output}`);
}

const desk = makeDesk();
addEvents("desk.mkv --keyint 1", "events.rdv");
const server = new Server();
let browser: Browser;
let site: string;
before(async () => {
  [browser, site] = await Promise.all([launch(), server.start()]);
});
after(() => browser.close());

function withPlayer(attributes: Record<string, string>, body: (page: Page) => Promise<void>): Promise<void> {
  const open = async (page: Page) => {
    await page.goto(site);
    assert.equal(await addPlayer(page, { style: "height: 600px", ...attributes }), undefined);
    await page.evaluate(() => player().focus());
    await body(page);
  };
  return withPage(browser, open, { deviceScaleFactor: 2 });
}

/** Seeks, and returns the keys and the numbers of the buttons that are drawn then. */
function inputAt(page: Page, time: number): Promise<[keys: string, ...buttons: number[]]> {
  return page.evaluate(async (seconds): Promise<[string, ...number[]]> => {
    await player().seek(seconds);
    const root = player().shadowRoot as ShadowRoot;
    const rings = Array.from(root.querySelectorAll<HTMLElement>("#clicks div"));
    return [root.getElementById("typed")?.textContent ?? "", ...rings.map((ring) => Number(ring.dataset.button))];
  }, time);
}

/** Checks that the only ring lies around the point that is this far across and down the picture as it shows. */
async function assertRingAt(page: Page, across: number, down: number): Promise<void> {
  const [ring, picture] = [
    await page.locator("#clicks div").boundingBox(),
    await page.locator("#picture").boundingBox(),
  ];
  assert.ok(ring && picture);
  const offX = ring.x + ring.width / 2 - (picture.x + across * picture.width);
  const offY = ring.y + ring.height / 2 - (picture.y + down * picture.height);
  assert.ok(Math.hypot(offX, offY) < 0.5, `the ring is off by ${offX}, ${offY}`);
}

test("an exported page lists marks as text, and jumps to their frames by menu and by key", () => {
  shell("rdvdec events.rdv -o events.html");
  return withPage(browser, async (page) => {
    await page.goto(`file://${FOLDER}/events.html`);
    await settled(page);
    assert.deepEqual(await page.evaluate(() => player().marks), MARKS);
    const menu = page.getByRole("combobox", { name: "Jump to a mark" });
    const names = MARKS.map(({ time, text }) => `0:0${time.toFixed(3)} · ${text}`);
    assert.deepEqual(await menu.getByRole("option").allTextContents(), ["4 marks", ...names]);

    for (const [key, frame] of [
      ["PageDown", 5],
      ["PageDown", 45],
      ["PageDown", 83],
      ["PageDown", 83],
      ["PageUp", 45],
      ["PageUp", 5],
    ] as const) {
      await press(page, key);
      await assertShows(page, frame, desk);
    }
    assert.equal(await page.getByRole("status").textContent(), names[0]);
    assert.equal(await page.locator("img").count(), 0);

    await page.evaluate(() => player().play());
    await menu.selectOption({ index: 2 });
    await settled(page);
    await assertShows(page, 45, desk);
    assert.ok(await page.evaluate(() => player().paused));
    await page.evaluate(() => player().focus());
    await press(page, "b", "Escape");
    assert.ok(await menu.evaluate((element) => element.matches(":focus")));
    await press(page, "ArrowDown");
    await press(page, "ArrowDown");
    await assertShows(page, 83, desk);
    await press(page, ".");
    assert.equal(await menu.locator("option:checked").textContent(), "4 marks");

    const bar = await page.locator("#timeline").boundingBox();
    assert.ok(bar);
    await page.mouse.move(bar.x + 0.05 * bar.width, bar.y + 5);
    assert.equal(await page.locator("#tip").textContent(), names[0]);
    const opacities = await page.locator("#activity").evaluate((canvas: HTMLCanvasElement) => {
      const pixelAt = (part: number) => canvas.getContext("2d")?.getImageData(part * canvas.width + 1, 0, 1, 1).data;
      return [0.45, 0.6].map((part) => pixelAt(part)?.[3]);
    });
    assert.deepEqual(opacities, [255, 0]);
    assert.deepEqual(await inputAt(page, 1.4), [""]);
    await press(page, "k");
    assert.deepEqual(await inputAt(page, 1.4), ["", 1]);
  });
});

test("the marks and the input of an unfinished file are found in its frames", () => {
  shell("head -c -20 events.rdv >unfinished.rdv");
  return withPlayer({ src: "unfinished.rdv", "show-input": "" }, async (page) => {
    await page.waitForFunction(() => player().marks.length === 4);
    assert.deepEqual(await page.evaluate(() => player().marks), MARKS);
    assert.deepEqual(await inputAt(page, 1e9), ["Return"]);
    assert.deepEqual(await inputAt(page, 7), ["", 3]);
  });
});

test("a page that was made without the keys of an unfinished file says that a part may be missing", () => {
  shell("head -c -20 events.rdv >short.rdv; rdvdec short.rdv -o short.html || (($? == 3))");
  return withPage(browser, async (page) => {
    await page.goto(`file://${FOLDER}/short.html`);
    await settled(page);
    assert.match(await page.locator("#notices").innerText(), /made from a damaged or unfinished file/);
    assert.deepEqual(await page.evaluate(() => player().marks), MARKS);
  });
});

test("a large file on a server is not read whole for its marks or its input", () => {
  shell("head -c $((256 * 256 * 4 * 160)) /dev/urandom >noise.raw");
  addEvents("noise.raw --raw 256x256:bgr0@2 -c rle --keyint 1", "noise.rdv");
  server.sentBytes = 0;
  return withPlayer({ src: "noise.rdv" }, async (page) => {
    const frames = await page.evaluate(() => player().marks.map(({ frame }) => frame));
    assert.deepEqual(frames, [1, 9, 9, 16]);
    assert.ok(server.sentBytes < 3e6, `${server.sentBytes} bytes were sent`);
    await page.evaluate(() => player().seek(70));
    await press(page, "k");
    assert.deepEqual(await inputAt(page, 70), [""]);
    assert.ok(server.sentBytes < 15e6, `${server.sentBytes} bytes were sent`);
  });
});

test("clicks and keys show when asked for, after any seek, and leave the picture exact", () =>
  withPlayer({ src: "events.rdv" }, async (page) => {
    const png = () => page.evaluate(async () => [...new Uint8Array(await (await player().toBlob()).arrayBuffer())]);
    assert.deepEqual(await inputAt(page, 1.4), [""]);
    const plain = await png();
    await page.getByRole("button", { name: "Show clicks and keys", pressed: false }).click();
    assert.deepEqual(await inputAt(page, 7), ["", 3]);
    assert.deepEqual(await inputAt(page, 0.9), [""]);
    assert.deepEqual(await inputAt(page, 9.1), ["Return"]);
    assert.deepEqual(await inputAt(page, 3), ["<b>я Ctrl+C", 3]);
    assert.deepEqual(await inputAt(page, 1.4), ["<b>я Ctrl+C", 1]);
    await assertShows(page, 14, desk);
    assert.deepEqual(await png(), plain);

    await playToEnd(page, 16);
    await assertShows(page, 99, desk);
    assert.equal(await page.locator("#typed").textContent(), "Return");
    assert.ok(await page.locator("#notices").isHidden());
    await press(page, "k");
    assert.ok(await page.locator("#typed").isHidden());
  }));

test("a ring shows while playing", () =>
  withPlayer({ src: "events.rdv", "show-input": "", start: "1.8", loop: "", autoplay: "" }, (page) =>
    page.locator('#clicks [data-button="3"]').waitFor(),
  ));

test("a ring stays on its pixel through zoom, pan and rotation", async () => {
  await withPlayer({ src: "events.rdv", "show-input": "", start: "1" }, async (page) => {
    await assertRingAt(page, 40.5 / 320, 30.5 / 200);
    await press(page, "+", "+", "+");
    await page.mouse.move(300, 200);
    await page.mouse.down();
    await page.mouse.move(500, 330);
    await page.mouse.up();
    await assertRingAt(page, 40.5 / 320, 30.5 / 200);
  });
  // FFmpeg's angle is counterclockwise, so the picture's top left corner shows at the bottom left.
  shell(`ffmpeg -i desk.mkv -t 2 -c:v png -pix_fmt rgb24 upright.mov
         ffmpeg -i upright.mov -c copy -metadata:s:v rotate=90 turned.mov`);
  addEvents("turned.mov", "turned.rdv");
  await withPlayer({ src: "turned.rdv", "show-input": "", start: "1" }, (page) =>
    assertRingAt(page, 30.5 / 200, 1 - 40.5 / 320),
  );
});

test("a file without marks or input has neither control", () => {
  shell("rdvenc desk.mkv -o desk.rdv");
  return withPlayer({ src: "desk.rdv", "show-input": "" }, async (page) => {
    assert.ok(await page.locator("#marks").isHidden());
    assert.ok(await page.locator("#show-input").isHidden());
    assert.deepEqual(await page.evaluate(() => player().marks), []);
  });
});
