// The player's end of the worker's stream of pictures. Each picture builds on the one before, so all go to the screen
// in order, even those that are too late to be seen.

import type { Picture, Position, Request } from "../protocol";

export interface PictureOutput {
  apply(picture: Picture): void;
  /** Shows the last picture that was applied. */
  present(): void;
}

export class PictureQueue {
  stream = 0;
  /** The picture on the screen. It is unset while a new stream's first picture is awaited. */
  shown: Position | undefined;
  /** Whether the worker has sent the recording's last picture. */
  ended = false;
  /** How many pictures of the stream have left the queue. */
  taken = 0;
  private pictures: Picture[] = [];

  constructor(
    private readonly output: PictureOutput,
    private readonly send: (request: Request) => void,
  ) {}

  get length(): number {
    return this.pictures.length;
  }

  /** Returns when the picture at this place in the queue is due, which is never if there is none. */
  due(index: number): number {
    return this.pictures[index]?.due ?? Number.POSITIVE_INFINITY;
  }

  restart(position: Position, withPrevious: boolean): void {
    this.send({ kind: "startPictures", stream: ++this.stream, position, withPrevious, takenBefore: this.taken });
    this.pictures = [];
    this.taken = 0;
    this.shown = undefined;
    this.ended = false;
  }

  add(picture: Picture): void {
    this.pictures.push(picture);
  }

  /** Takes this many pictures, and shows the last. */
  show(count: number): void {
    for (const picture of this.pictures.splice(0, count)) {
      this.output.apply(picture);
      this.shown = picture.position;
    }
    this.taken += count;
    if (count > 0) this.output.present();
  }

  /** Shows the picture if it is at hand, and returns whether it was. */
  tryShowing(picture: number): boolean {
    if (!this.shown) return false;
    this.show(this.pictures.findIndex(({ position }) => position.picture === picture) + 1);
    return this.shown.picture === picture;
  }
}
