// Puts times, speeds and the state of a recording into words.

import type { Transport } from "../play/transport";
import type { Chapter, Format, Mark } from "../protocol";

const MAX_LISTED_LOSSES = 20;
// These code points of ITU-T H.273 are those of sRGB, or near enough for a screen.
const PLAIN_PRIMARIES = [0, 1, 2, 5, 6, 7];
const PLAIN_TRANSFERS = [0, 1, 2, 4, 6, 7, 13, 14, 15];

/** Returns "1:05", or "1:05.250" if `exact` is set. */
export function timeText(seconds: number, exact = false): string {
  const milliseconds = Math.round(seconds * 1000);
  const whole = Math.floor(milliseconds / 1000);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const padded = (value: number, digits = 2) => String(value).padStart(digits, "0");
  const text = `${hours > 0 ? `${hours}:${padded(minutes)}` : minutes}:${padded(whole % 60)}`;
  return exact ? `${text}.${padded(milliseconds % 1000, 3)}` : text;
}

/** Reads "65.25", "1:05.25" or "0:01:05", and returns nothing for any other text. */
export function parseTime(text: string | null): number | undefined {
  if (!text || !/^(\d+:){0,2}\d+(\.\d*)?$/.test(text)) return undefined;
  return text.split(":").reduce((seconds, part) => 60 * seconds + Number(part), 0);
}

export function speedText(speed: number): string {
  return speed < 0.25 ? `1/${Math.round(1 / speed)}×` : `${Number(speed.toFixed(2))}×`;
}

export function chapterName(chapter: Chapter, index: number): string {
  return chapter.title || `Chapter ${index + 1}`;
}

export function markName({ time, text }: Mark): string {
  return `${timeText(Math.max(time, 0), true)} · ${text}`;
}

export function chapterIndexAt(chapters: Chapter[], time: number): number {
  return chapters.findLastIndex(({ start, end }) => start <= time + 1e-6 && time <= end);
}

/** Lists what the viewer does not get to see or hear as it was recorded. */
export function notices({ description, timeline, sound }: Transport, format: Format | undefined): string[] {
  const losses = timeline?.losses ?? [];
  const lines = losses
    .slice(0, MAX_LISTED_LOSSES)
    .map(({ start, unfinished, text }) =>
      unfinished
        ? `The file is unfinished: anything after ${timeText(start, true)} is missing.`
        : `The file is damaged at ${timeText(start, true)}, and has ${text}.`,
    );
  if (losses.length > lines.length) lines.push(`It is damaged in ${losses.length - lines.length} more places.`);
  if (description?.sourceWasDamaged) {
    lines.push("The recording was made from a damaged or unfinished file, and may lack a part of that.");
  }
  if (sound.problem) lines.push(sound.problem);
  if (format && !(PLAIN_PRIMARIES.includes(format.primaries) && PLAIN_TRANSFERS.includes(format.transfer))) {
    lines.push("The colours are not those of sRGB, and are shown as they are stored. rdvplay converts them.");
  }
  return lines;
}
