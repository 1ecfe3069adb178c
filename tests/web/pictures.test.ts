// The canvas must have the source's pixels, for every codec and pixel layout and however a frame is reached.

import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import type { Browser, Page } from "playwright-core";
import { addPlayer, assertShows, canvasPixels, launch, playToEnd, press, Server, withPage } from "./browser";
import { bytesOf, digestOf, FOLDER, makeDesk, SOURCE, shell, splitFrames } from "./recordings";

const desk = makeDesk();
shell("rdvenc desk.mkv -o desk.rdv && rdvenc desk.mkv --keyint 3 -o groups.rdv");
let browser: Browser;
let site: string;
before(async () => {
  [browser, site] = await Promise.all([launch(), new Server().start()]);
});
after(() => browser.close());

function withPlayer(src: string, body: (page: Page) => Promise<void>, on = browser): Promise<void> {
  const open = async (page: Page) => {
    await page.goto(site);
    assert.equal(await addPlayer(page, { src }), undefined);
    await page.evaluate(() => player().focus());
    await body(page);
  };
  return withPage(on, open, { viewport: null });
}

async function savedPixels(page: Page): Promise<Buffer> {
  const png = await page.evaluate(async () => [...new Uint8Array(await (await player().toBlob()).arrayBuffer())]);
  writeFileSync(join(FOLDER, "saved.png"), Uint8Array.from(png));
  return shell("ffmpeg -i saved.png -f rawvideo -pix_fmt rgba -");
}

for (const codec of ["screen", "rdvideo", "dpcm-gr", "diff-index", "rle", "archive"]) {
  test(`${codec} shows the source after seeks and after playing`, () => {
    shell(`rdvenc desk.mkv -c ${codec} --keyint 3 -o ${codec}.rdv`);
    return withPlayer(`${codec}.rdv`, async (page) => {
      await assertShows(page, 0, desk);
      for (const frame of [85, 7, 8, 99, 30, 29, 19]) {
        await page.evaluate((time) => player().seek(time), frame / 10 + 0.05);
        await assertShows(page, frame, desk);
      }
      await page.evaluate(() => player().seekFrame(0));
      await playToEnd(page, 16);
      await assertShows(page, 99, desk);
    });
  });
}

test("the keys step by frame and by change, seek, and jump over idle time", () =>
  withPlayer("desk.rdv", async (page) => {
    const steps: [keys: string[], frame: number][] = [
      [[".", ".", "."], 3],
      [[","], 2],
      [["Shift+ArrowRight"], 12],
      [["ArrowRight"], 62],
      [["<"], 19],
      [[">"], 80],
      [[">", ">"], 84],
      [[".", "<"], 84],
      [["End"], 99],
      [["."], 99],
      [["Home", ","], 0],
      [["n"], 80],
      [["ArrowDown"], 0],
    ];
    for (const [keys, frame] of steps) {
      await press(page, ...keys);
      await assertShows(page, frame, desk);
    }
  }));

test("a pause keeps the picture that shows, and steps go on from there", () =>
  withPlayer("desk.rdv", async (page) => {
    await page.keyboard.press("Space");
    await page.waitForFunction(() => player().frame >= 3 && (player().pause() ?? true));
    await press(page);
    const frame = await page.evaluate(() => player().frame);
    await assertShows(page, frame, desk);
    await press(page, ",", ".", ".");
    await assertShows(page, Math.min(frame + 1, 99), desk);
  }));

test("seeks that overtake each other, and pictures that were decoded ahead, leave no stale pixels", () =>
  withPlayer("groups.rdv", async (page) => {
    for (const [round, frame] of [15, 3, 90, 9, 82, 0].entries()) {
      await page.evaluate(
        async ([delay, last]) => {
          await player().seekFrame(1);
          player().play();
          for (const passed of [5, 96, 12]) {
            await new Promise((resolve) => setTimeout(resolve, delay));
            void player().seekFrame(passed);
          }
          player().pause();
          await player().seekFrame(last);
        },
        [round ** 2, frame] as const,
      );
      await assertShows(page, frame, desk);
    }
  }));

test("skipping idle time jumps the clock over it", () =>
  withPlayer("desk.rdv", async (page) => {
    await press(page, "z");
    const times = page.evaluate(() => {
      const seen: number[] = [];
      player().addEventListener("timeupdate", () => seen.push(player().currentTime));
      return new Promise<number[]>((resolve) => player().addEventListener("ended", () => resolve(seen)));
    });
    await playToEnd(page, 2);
    // The idle stretch lasts from 1.9 to 8 s. One tick may pass before the jump.
    assert.ok((await times).filter((time) => time > 3 && time < 7.9).length <= 1);
    await assertShows(page, 99, desk);
  }));

test("the differences are marked exactly where the picture has changed", () =>
  withPlayer("desk.rdv", async (page) => {
    const frames = splitFrames(shell("list_frames --rgba <desk.rdv"), 320, 200);
    await page.evaluate(() => player().seekFrame(10));
    await press(page, "d");
    const marked = await canvasPixels(page);
    for (let at = 0; at < marked.length; at += 4) {
      const differs = frames[9]?.readUInt32LE(at) !== frames[10]?.readUInt32LE(at);
      assert.equal(marked.readUInt32LE(at) === 0xffff00ff, differs);
    }
    await press(page, "d");
    await assertShows(page, 10, desk);
  }));

test("every golden file shows what the native decoder gives, through changes of size", () =>
  withPage(browser, async (page) => {
    await page.goto(site);
    const names = readdirSync(join(SOURCE, "testdata/golden")).filter((name) => name.endsWith(".rdv"));
    assert.ok(names.length > 30);
    for (const name of names) {
      let rest = shell(`cp "$RDV_SOURCES/testdata/golden/${name}" . && list_frames --rgba <${name}`);
      assert.equal(await addPlayer(page, { src: name }), undefined, name);
      const count = await page.evaluate(() => player().frameCount);
      for (let frame = 0; frame < count; ++frame) {
        await page.evaluate((number) => player().seekFrame(number), frame);
        const shown = await canvasPixels(page);
        const expected = rest.subarray(0, shown.length);
        rest = rest.subarray(shown.length);
        // A canvas cannot return the colours of translucent pixels, but the PNG must have them.
        const wrong = shown.findIndex(
          (byte, at) => byte !== expected[at] && (at % 4 === 3 || expected[at | 3] === 255),
        );
        assert.equal(wrong, -1, `${name}, frame ${frame}`);
        if (frame === 1 && /bgra|yuva/.test(name)) assert.ok(expected.equals(await savedPixels(page)), name);
      }
      assert.equal(rest.length, 0, name);
      await page.evaluate(() => player().remove());
    }
  }));

test("playing draws only the changed parts, and ends with the right picture in YUV too", () => {
  shell("ffmpeg -i desk.mkv -pix_fmt yuv420p -c:v ffv1 yuv.mkv && rdvenc yuv.mkv -o yuv.rdv");
  const digests = splitFrames(shell("list_frames --rgba <yuv.rdv"), 320, 200).map(digestOf);
  return withPlayer("yuv.rdv", async (page) => {
    const drawn = await page.evaluateHandle(() => {
      const heights: number[] = [];
      const { putImageData } = CanvasRenderingContext2D.prototype;
      CanvasRenderingContext2D.prototype.putImageData = function (...all: unknown[]) {
        heights.push(all[6] as number);
        Reflect.apply(putImageData, this, all);
      };
      return heights;
    });
    await playToEnd(page, 8);
    await assertShows(page, 99, digests);
    const heights = await drawn.jsonValue();
    assert.ok(heights.length > 0 && heights.every((height) => height <= 128));
  });
});

test("at 1:1 a dense screen has the exact pixels, turned as FFmpeg turns them and without the pixel aspect", async () => {
  shell(`ffmpeg -i desk.mkv -frames:v 2 -vf setsar=2 -pix_fmt rgb24 -c:v qtrle wide.mov
         ffmpeg -i wide.mov -c copy -metadata:s:v rotate=90 turned.mov
         if ! ffprobe turned.mov 2>&1 | grep rotation; then ffmpeg -display_rotation 90 -i wide.mov -c copy turned.mov; fi
         rdvenc turned.mov -o turned.rdv`);
  const expected = shell("ffmpeg -i turned.mov -frames:v 1 -f rawvideo -pix_fmt rgba -");
  const check = async (page: Page) => {
    const picture = page.locator("#picture");
    const fitted = await picture.boundingBox();
    assert.ok(fitted && Math.abs(fitted.height / fitted.width - (2 * 320) / 200) < 0.02);
    await page.evaluate(() => player().style.setProperty("height", "500px"));
    await press(page, "1");
    const box = await picture.boundingBox();
    assert.deepEqual([box?.width, box?.height], [100, 160]);
    await page.screenshot({ path: join(FOLDER, "window.png") });
    const crop = `crop=200:320:${Math.round(2 * (box?.x ?? 0))}:${Math.round(2 * (box?.y ?? 0))}`;
    assert.ok(expected.equals(shell(`ffmpeg -i window.png -vf ${crop} -f rawvideo -pix_fmt rgba -`)));
    assert.ok(expected.equals(await savedPixels(page)));
  };
  // The density that Playwright emulates is not enough, because the page is then still laid out in whole CSS pixels.
  const dense = await launch("--force-device-scale-factor=2", "--window-size=700,700");
  await withPlayer("turned.rdv", check, dense).finally(() => dense.close());
});

function keyOffsets(file: Buffer): number[] {
  const marker = Buffer.from("02726476b75ec19a", "hex");
  const offsets = [];
  for (let at = file.indexOf(marker); at >= 0; at = file.indexOf(marker, at + 1)) offsets.push(at);
  return offsets;
}

test("a damaged file plays what is whole and names what is lost", () => {
  const file = bytesOf("groups.rdv");
  const [, second = 0, third = 0] = keyOffsets(file);
  writeFileSync(join(FOLDER, "damaged.rdv"), file.fill(0x55, (second + third) >> 1, ((second + third) >> 1) + 40));
  return withPlayer("damaged.rdv", async (page) => {
    await page.evaluate(() => player().seekFrame(45));
    await assertShows(page, 60, desk);
    assert.match(await page.locator("#notices").innerText(), /damaged at 0:03.000, and has lost frames 30 to 59/);
    await press(page, ",");
    await assertShows(page, 29, desk);
    await playToEnd(page, 16);
    await assertShows(page, 99, desk);
  });
});

test("an unfinished file plays to its last whole frame and says so", () => {
  const file = bytesOf("groups.rdv");
  writeFileSync(join(FOLDER, "unfinished.rdv"), file.subarray(0, (keyOffsets(file)[3] ?? 0) + 200));
  return withPlayer("unfinished.rdv", async (page) => {
    await playToEnd(page, 16);
    await assertShows(page, 89, desk);
    assert.match(await page.locator("#notices").innerText(), /unfinished: anything after 0:09.000 is missing/);
  });
});
