// Links to a moment, which end in "#t=65.25" or "#frame=1957". For any but a page's first player they add "&player=2".

import { parseTime } from "./wording";

export type Moment = { time: number } | { frame: number };

function numberOf(player: HTMLElement): string {
  return String([...document.querySelectorAll(player.localName)].indexOf(player) + 1);
}

export function linkTo(player: HTMLElement, time: number): URL {
  const url = new URL(location.href);
  const number = numberOf(player);
  url.hash = `t=${Number(time.toFixed(6))}${number === "1" ? "" : `&player=${number}`}`;
  return url;
}

/** Returns the moment that the page's address names for this player. */
export function linkedMoment(player: HTMLElement): Moment | undefined {
  const fields = new URLSearchParams(location.hash.slice(1));
  if ((fields.get("player") ?? "1") !== numberOf(player)) return undefined;
  const frame = fields.get("frame");
  if (frame && /^\d+$/.test(frame)) return { frame: Number(frame) };
  const time = parseTime(fields.get("t"));
  return time === undefined ? undefined : { time };
}
