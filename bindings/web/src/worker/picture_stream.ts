// Decodes the picture that the player has sought to and, while it plays, a bounded number of those that follow.

import type { Position, Request, Send } from "../protocol";
import type { DecodedPicture, Decoder } from "./decoder";

const MAX_PICTURES_AHEAD = 16;
const MAX_BYTES_AHEAD = 64 << 20;
// Above normal speed, pictures beyond this many a second are decoded but neither converted nor sent.
const MAX_PICTURE_RATE = 62;

type Pace = Extract<Request, { kind: "pace" }>;

function copyRegions({ regions, rgba, format }: DecodedPicture): Uint8Array<ArrayBuffer> {
  const bytes = 4 * regions.reduce((sum, region) => sum + region.width * region.height, 0);
  if (regions.length === 1 && bytes === rgba.length) return rgba.slice();
  const pixels = new Uint8Array(bytes);
  let at = 0;
  for (const { x, y, width, height } of regions) {
    for (let row = y; row < y + height; ++row, at += 4 * width) {
      const start = 4 * (row * format.width + x);
      pixels.set(rgba.subarray(start, start + 4 * width), at);
    }
  }
  return pixels;
}

export class PictureStream {
  private wanted: Position | undefined; // It is unset once it has been sent.
  private next: Position | undefined; // the picture that is being decoded
  private last: Position | undefined; // the picture that was sent last
  private pace: Pace | undefined;
  private ended = false;
  private taken = 0;
  private readonly bytesAhead: number[] = []; // of each picture that the player has not taken yet

  constructor(
    private readonly decoder: Decoder,
    private readonly send: Send,
    private readonly stream: number,
    position: Position,
    withPrevious: boolean,
  ) {
    this.wanted = position;
    const previous = withPrevious && decoder.locate({ kind: "frame", frame: position.picture - 1, backwards: true });
    if (previous && previous.picture < position.picture) this.next = previous;
  }

  /** How many pictures have been sent. */
  get sent(): number {
    return this.taken + this.bytesAhead.length;
  }

  setPace(pace: Pace): void {
    if (pace.stream !== this.stream) return;
    this.pace = pace;
    this.bytesAhead.splice(0, pace.taken - this.taken);
    this.taken = pace.taken;
  }

  /** Does a little work, and returns false if there was none to do. */
  step(): boolean {
    this.next ??= this.wanted ?? this.following();
    const position = this.next;
    if (!position) return false;
    const decoded = this.decoder.decodeTowards(position.picture);
    if (decoded === "pending") return true;
    this.next = undefined;
    if (decoded !== "lost") {
      this.sendPicture(position, decoded);
    } else if (position === this.wanted) {
      this.wanted = this.decoder.locate({ kind: "frame", frame: position.frame, backwards: false });
      if (!this.wanted) throw new Error("the file is damaged, and no frame of it is whole");
    }
    return true;
  }

  private following(): Position | undefined {
    const { last, pace, bytesAhead } = this;
    if (!last || !pace?.playing || this.ended || bytesAhead.length >= MAX_PICTURES_AHEAD) return undefined;
    if (bytesAhead.reduce((sum, bytes) => sum + bytes, 0) >= MAX_BYTES_AHEAD) return undefined;
    const notBefore = pace.speed > 1 ? Math.max(last.start + pace.speed / MAX_PICTURE_RATE, pace.time) : 0;
    const position = this.decoder.pictureAfter(last.picture, notBefore);
    this.ended = !position;
    if (this.ended) this.send({ kind: "picturesEnded", stream: this.stream });
    return position;
  }

  private sendPicture(position: Position, decoded: DecodedPicture): void {
    const pixels = copyRegions(decoded);
    const wanted = position === this.wanted;
    if (wanted) this.wanted = undefined;
    const beforeLoss =
      position.afterLoss &&
      this.last &&
      this.decoder.locate({ kind: "frame", frame: this.last.frame, backwards: true });
    const due = beforeLoss ? Math.min(beforeLoss.until, position.start) : position.start;
    const { format, wallClock, regions } = decoded;
    this.last = position;
    this.bytesAhead.push(pixels.length);
    const picture = { position, due, wanted, format, wallClock, regions, pixels };
    this.send({ kind: "picture", stream: this.stream, picture }, [pixels.buffer]);
  }
}
