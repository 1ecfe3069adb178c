// What the player schedules for the loudspeaker must be what FFmpeg decodes, at the times of the picture.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import type { Browser, Page } from "playwright-core";
import { addPlayer, launch, playToEnd, Server, withPage } from "./browser";
import { shell } from "./recordings";

const RATE = 48000;
// The pitch rises, so no two stretches of this sound are alike.
const SWEEP = `aevalsrc='0.5*sin(2*PI*(200+150*t)*t)':s=${RATE}:c=stereo`;

/** One buffer that the player has scheduled, with the time in the recording at which its run of buffers began. */
interface Scheduled {
  runStart: number;
  offset: number; // in samples since then
  samples: number[];
}

let browser: Browser;
let site: string;
before(async () => {
  [browser, site] = await Promise.all([launch(), new Server().start()]);
});
after(() => browser.close());

function record(name: string, options: string, sound = SWEEP): void {
  const video = name.endsWith(".mkv") ? "ffv1" : "png";
  shell(`ffmpeg -f lavfi -i testsrc=s=64x48:r=10 -f lavfi -i "${sound}" -t 1.5 -c:v ${video} ${options} ${name}
         rdvenc ${name} -o ${name}.rdv`);
}

/** Returns the first channel from the first picture on, which in Matroska may start later than the sound. */
function decoded(name: string): Float32Array {
  const startOf = (stream: string) => {
    const probe = `ffprobe -v error -select_streams ${stream} -show_entries frame=pts_time -of default=nw=1:nk=1`;
    return Number.parseFloat(shell(`${probe} ${name}`).toString());
  };
  const start = startOf("v") - startOf("a");
  const bytes = Uint8Array.from(shell(`ffmpeg -i ${name} -af 'pan=mono|c0=c0' -f f32le -`));
  return new Float32Array(bytes.buffer).subarray(Math.round(start * RATE));
}

/** Plays the file from a time to its end. A busy machine may interrupt the sound, which then starts a new run. */
async function listen(src: string, start: number, speed = 1, more?: (page: Page) => Promise<void>) {
  let scheduled: Scheduled[] = [];
  await withPage(browser, async (page) => {
    await page.goto(site);
    await addPlayer(page, { src, start: String(start) });
    const heard = await page.evaluateHandle(() => {
      const all: Scheduled[] = [];
      const runs = new Map<unknown, { runStart: number; when: number }>();
      const prototype = AudioBufferSourceNode.prototype;
      const { connect, start: begin } = prototype;
      let output: unknown;
      prototype.connect = function (this: AudioNode, node: unknown) {
        output = node;
        return Reflect.apply(connect, this, [node]);
      };
      prototype.start = function (when = 0) {
        const run = runs.get(output) ?? { runStart: player().currentTime, when };
        runs.set(output, run);
        const offset = Math.round((when - run.when) * this.context.sampleRate);
        all.push({ runStart: run.runStart, offset, samples: [...(this.buffer?.getChannelData(0) ?? [])] });
        begin.call(this, when);
      };
      return all;
    });
    await playToEnd(page, speed);
    scheduled = JSON.parse(await heard.evaluate((all) => JSON.stringify(all)));
    await more?.(page);
  });
  return scheduled;
}

/** Every run must match the expected sound, with one shift of at most 2 ms, or later if the test's hook ran late. */
function assertSounds(scheduled: Scheduled[], expected: Float32Array, tolerance: number): void {
  assert.ok(scheduled.length >= 3);
  const shifts = new Map<number, number>();
  for (const { runStart, offset, samples } of scheduled) {
    const errorAt = (shift: number, stride: number) => {
      const first = Math.round(runStart * RATE) + offset + shift;
      let error = 0;
      for (let i = 0; i < samples.length; i += stride) {
        error = Math.max(error, Math.abs((samples[i] ?? 0) - (expected[first + i] ?? 0)));
      }
      return error;
    };
    if (offset === 0) {
      let [best, least] = [0, Number.POSITIVE_INFINITY];
      for (let shift = RATE / 500; shift > -RATE / 20 && least > 0; --shift) {
        const error = errorAt(shift, 7);
        if (error < least) [best, least] = [shift, error];
      }
      shifts.set(runStart, best);
    }
    const error = errorAt(shifts.get(runStart) ?? 0, 1);
    assert.ok(error <= tolerance, `off by ${error} at ${runStart} s + ${offset}, shifted by ${shifts.get(runStart)}`);
  }
}

const CODECS: [name: string, options: string, tolerance: number][] = [
  ["flac.mkv", "-c:a flac -sample_fmt s16", 1e-4],
  ["pcm.mov", "-c:a pcm_s24be", 1e-6],
  ["aac.mov", "-c:a aac -aac_pns 0", 0.01],
  ["opus.mkv", "-c:a libopus", 0.02],
  ["mp3.mov", "-c:a libmp3lame", 0.01],
  ["vorbis.mkv", "-c:a libvorbis", 0.01],
];
for (const [name, options, tolerance] of CODECS) {
  test(`${name} plays in step, from the start and after a seek`, async () => {
    record(name, options);
    const expected = decoded(name).subarray(0, name === "aac.mov" ? 1.5 * RATE : undefined);
    const [whole, sought] = await Promise.all([listen(`${name}.rdv`, 0), listen(`${name}.rdv`, 0.8)]);
    assertSounds(whole, expected, tolerance);
    assertSounds(sought, expected, tolerance);
  });
}

test("the picture's clock follows what is heard, however late the loudspeaker is", () =>
  withPage(browser, async (page) => {
    await page.goto(site);
    await addPlayer(page, { src: "pcm.mov.rdv" });
    const lags = await page.evaluateHandle(() => {
      // This loudspeaker is 0.2 s late, as a wireless one may be.
      const { getOutputTimestamp } = AudioContext.prototype;
      AudioContext.prototype.getOutputTimestamp = function () {
        const { contextTime = 0, performanceTime } = getOutputTimestamp.call(this);
        return { contextTime: contextTime - 0.2, performanceTime };
      };
      const all: number[] = [];
      const { start } = AudioBufferSourceNode.prototype;
      let run: { time: number; when: number; end: number } | undefined;
      AudioBufferSourceNode.prototype.start = function (when = 0) {
        if (!run || Math.abs(when - run.end) > 1e-6) run = { time: player().currentTime, when, end: when };
        run.end += this.buffer?.duration ?? 0;
        const { contextTime = 0, performanceTime = 0 } = (this.context as AudioContext).getOutputTimestamp();
        const heard = contextTime + (performance.now() - performanceTime) / 1000 - run.when;
        if (heard > 0) all.push(Math.abs(run.time + heard - player().currentTime));
        start.call(this, when);
      };
      return all;
    });
    await playToEnd(page, 1);
    const sorted = (await lags.jsonValue()).sort((a, b) => a - b);
    assert.ok((sorted[sorted.length >> 1] ?? 1) < 0.05, `the lags are ${sorted}`);
  }));

test("the hidden samples of cuts never play, not even at a join", async () => {
  shell(`rdvenc aac.mov.rdv --from 0.8 --to 1.3 -o late.rdv && rdvenc aac.mov.rdv --from 0.1 --to 0.5 -o early.rdv
         rdvenc --join --no-gaps late.rdv early.rdv -o joined.rdv && rdvdec joined.rdv -o joined.mov`);
  const expected = decoded("joined.mov");
  assert.equal(expected.length, 0.9 * RATE);
  assertSounds(await listen("joined.rdv", 0), expected, 0.01);
});

test("sound keeps its pitch at another speed", async () => {
  record("tone.mkv", "-c:a pcm_s16le", `sine=440:r=${RATE}`);
  const samples = (await listen("tone.mkv.rdv", 0, 2))[0]?.samples ?? [];
  const periods = samples.filter((sample, i) => sample >= 0 && (samples[i - 1] ?? 0) < 0).length;
  assert.ok(Math.abs((periods * RATE) / samples.length - 440) <= 15, `${periods} periods`);
});

test("a codec that browsers lack is named, and the picture plays on", async () => {
  record("ac3.mkv", "-c:a ac3");
  const named = (page: Page) => page.getByText("The sound (ac3) cannot be played").waitFor();
  assert.deepEqual(await listen("ac3.mkv.rdv", 1, 1, named), []);
});
