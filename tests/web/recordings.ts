// Makes the recordings of the browser's tests with FFmpeg and the tools, in a folder that is removed at the end.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const SOURCE = process.env.RDV_SOURCES as string;
export const BUILD = process.env.RDV_BUILD as string;
export const WEB = join(BUILD, "share/rdv/web");
export const FOLDER = mkdtempSync(join(tmpdir(), "rdv-web-"));
process.on("exit", () => rmSync(FOLDER, { recursive: true }));

/** Runs a command line in the folder, with the tools on its path, and returns its output. */
export function shell(command: string): Buffer {
  const env = { ...process.env, PATH: `${BUILD}/bin:${BUILD}/tests:${process.env.PATH}` };
  const script = `set -eo pipefail; ffmpeg() { command ffmpeg -v error -y "$@"; }; ${command}`;
  return execFileSync("bash", ["-c", script], { cwd: FOLDER, env, maxBuffer: 2 ** 30, stdio: "pipe" });
}

export function bytesOf(name: string): Buffer {
  return readFileSync(join(FOLDER, name));
}

export function digestOf(pixels: Uint8Array): string {
  return createHash("sha256").update(pixels).digest("hex");
}

export function splitFrames(rgba: Buffer, width: number, height: number): Buffer[] {
  const size = 4 * width * height;
  return Array.from({ length: rgba.length / size }, (_, i) => rgba.subarray(i * size, (i + 1) * size));
}

/**
 * Makes desk.mkv, and returns the digest of each frame as FFmpeg decodes it. It has 100 frames at 10 a second. A patch
 * changes in the first 20 and in every second frame from 80 on, and the six seconds between are idle.
 */
export function makeDesk(): string[] {
  const patch = "testsrc=s=90x50:r=10:d=10,select='lt(n,20)+gte(n,80)*not(mod(n,2))',fps=10,format=rgb24";
  const graph = `rgbtestsrc=s=320x200:r=10:d=10[back];${patch}[patch];[back][patch]overlay=150:100:format=rgb`;
  shell(`ffmpeg -f lavfi -i "${graph}" -pix_fmt bgr0 -c:v ffv1 desk.mkv`);
  return splitFrames(shell("ffmpeg -i desk.mkv -vf format=rgb24 -f rawvideo -pix_fmt rgba -"), 320, 200).map(digestOf);
}
