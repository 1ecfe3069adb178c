// Decides what shows when. It owns the clock, asks the worker for pictures, and hands each to the screen when it is
// due. While it is paused nothing runs.

import type { Description, Mark, Picture, Place, Position, Reply, Source, Stretch, Timeline } from "../protocol";
import { Clock } from "./clock";
import { Connection } from "./connection";
import { InputFeed } from "./input_feed";
import { type PictureOutput, PictureQueue } from "./picture_queue";
import { Sound } from "./sound";

// These three are in seconds of the viewer's time.
const MAX_DECODER_LAG = 0.2; // The clock waits for a decoder that is further behind.
const MAX_SHOWING_LAG = 0.1; // A late picture is still shown, unless the next one is later than this.
const TIMER_PERIOD = 0.1; // A hidden page gets no animation frames, so a timer keeps its sound going.
// When idle stretches are skipped, this many seconds of each are shown.
const IDLE_GLIMPSE = 0.75;
const MIN_SPEED = 1 / 64;
const MAX_SPEED = 64;

export interface TransportListener {
  /** Is called when anything that the controls show may have changed. */
  changed(): void;
  notify(event: "play" | "pause" | "seeked" | "ended" | "markschange"): void;
  fail(message: string): void;
}

type Choice = Place | undefined;

export class Transport {
  description: Description | undefined;
  timeline: Timeline | undefined;
  /** In the order of their frames. The array is replaced when more are found. */
  marks: readonly Mark[] = [];
  /** The frame that shows or is being sought. While playing, it is the first frame that has this picture. */
  position: Position | undefined;
  paused = true;
  ended = false;
  loop = false;
  skipsIdle = false;
  /** Pictures shown and dropped while playing, and how often the clock had to wait in the middle of that. */
  readonly statistics = { pictures: 0, dropped: 0, stalls: 0 };
  readonly sound: Sound;
  readonly input: InputFeed;

  private readonly clock = new Clock();
  private readonly connection: Connection;
  private readonly queue: PictureQueue;
  private withPrevious = false;
  private moves = Promise.resolve();
  private pendingMoves = 0;
  private lastJump = 0;
  private arrivals: (() => void)[] = [];
  private animation = 0;
  private timer = 0;
  private closed = false;

  constructor(
    module: WebAssembly.Module,
    source: Source,
    output: PictureOutput,
    private readonly listener: TransportListener,
  ) {
    this.connection = new Connection(module, source, (reply) => this.receive(reply));
    this.queue = new PictureQueue(output, (request) => this.connection.send(request));
    this.sound = new Sound(this.clock, (request) => this.connection.send(request));
    this.input = new InputFeed((request) => this.connection.send(request));
  }

  get time(): number {
    return Math.max(0, Math.min(this.clock.time, this.timeline?.complete ? this.duration : Number.POSITIVE_INFINITY));
  }

  get duration(): number {
    return this.timeline?.duration ?? 0;
  }

  get seeking(): boolean {
    return this.pendingMoves > 0 || !this.queue.shown;
  }

  /** Whether the viewer is waiting for the decoder or the network. */
  get waiting(): boolean {
    return this.seeking || (!this.paused && !this.clock.running);
  }

  get speed(): number {
    return this.clock.speed;
  }

  set speed(speed: number) {
    this.clock.speed = Math.min(Math.max(speed, MIN_SPEED), MAX_SPEED) || 1;
    this.sound.speaker?.interrupt();
    this.sendPace();
  }

  /** With this, a seek also gives the output the picture before the wanted one. */
  set needsPrevious(needed: boolean) {
    this.withPrevious = needed;
    if (needed && this.paused) void this.move(() => this.frameAt(0), { restart: true });
  }

  get showsInput(): boolean {
    return this.input.enabled;
  }

  set showsInput(shows: boolean) {
    this.input.enabled = shows;
    this.followInput();
  }

  play(): void {
    if (!this.paused || this.closed) return;
    if (this.ended) void this.seek(0);
    this.paused = false;
    this.sound.speaker?.resume();
    this.sendPace();
    this.timer = window.setInterval(() => document.hidden && this.tick(), TIMER_PERIOD * 1000);
    this.animate();
    this.listener.notify("play");
  }

  pause(): void {
    if (this.paused) return;
    this.stop();
    // This finds the frame's number, which differs from the picture's in a repeat. The picture itself must stay.
    const { time, queue } = this;
    if (!this.seeking && queue.shown) {
      const stillShows = time < (queue.length > 0 || queue.ended ? queue.due(0) : queue.shown.until);
      void this.seek(stillShows ? Math.max(time, queue.shown.start) : queue.shown.start, true);
    }
    this.listener.notify("pause");
  }

  /** All moves resolve once their picture or that of a later move shows, or the player has closed. */
  seek(time: number, quiet = false): Promise<void> {
    const jump = ++this.lastJump;
    const target = Math.max(time, 0) || 0;
    this.halt();
    this.clock.time = target;
    // Of several jumps in a row, as in a drag, only the last matters.
    return this.move(() => (jump === this.lastJump ? { kind: "time", time: target } : undefined), { quiet });
  }

  seekFrame(frame: number): Promise<void> {
    return this.move(() => ({ kind: "frame", frame, backwards: false }));
  }

  stepFrame(direction: 1 | -1): Promise<void> {
    this.pause();
    return this.move(() => this.frameAt(direction));
  }

  stepChange(direction: 1 | -1): Promise<void> {
    this.pause();
    return this.move(async () => {
      if (!this.position) return undefined;
      const { frame, picture } = this.position;
      if (direction > 0) return { kind: "changeAfter", picture };
      const before = await this.connection.locate({ kind: "frame", frame: frame - 1, backwards: true });
      return before && { kind: "frame", frame: before.picture, backwards: true };
    });
  }

  /** Pauses at the next or the previous mark, and returns it, or nothing if there is none. */
  async stepMark(direction: 1 | -1): Promise<Mark | undefined> {
    let mark: Mark | undefined;
    this.pause();
    await this.move(() => {
      const from = this.position?.frame ?? 0;
      const { marks } = this;
      mark = direction > 0 ? marks.find(({ frame }) => frame > from) : marks.findLast(({ frame }) => frame < from);
      return mark && { kind: "frame", frame: mark.frame, backwards: direction < 0 };
    });
    return mark;
  }

  /** Jumps to the end of the idle stretch that is showing or comes next. Returns false if none is known. */
  jumpIdle(): boolean {
    const idle = this.idleAfter(this.time);
    if (idle) void this.seek(idle.end);
    return idle !== undefined;
  }

  close(): void {
    this.stop();
    this.closed = true;
    this.sound.close();
    this.connection.close();
    for (const arrive of this.arrivals.splice(0)) arrive();
  }

  private frameAt(offset: number): Choice {
    return this.position && { kind: "frame", frame: this.position.frame + offset, backwards: offset < 0 };
  }

  private idleAfter(time: number): Stretch | undefined {
    return this.timeline?.idle.find((idle) => idle.end > time + 1e-6);
  }

  private halt(): void {
    this.clock.hold();
    this.sound.speaker?.interrupt();
  }

  private stop(): void {
    this.paused = true;
    this.halt();
    this.sound.speaker?.suspend();
    cancelAnimationFrame(this.animation);
    clearInterval(this.timer);
    this.sendPace();
  }

  // Moves are located one after another, since a step starts from where the move before it has led.
  private move(choose: () => Choice | Promise<Choice>, { restart = false, quiet = false } = {}): Promise<void> {
    if (this.closed) return Promise.resolve();
    this.halt();
    ++this.pendingMoves;
    this.moves = this.moves.then(async () => {
      const place = await choose();
      const position = place && (await this.connection.locate(place));
      --this.pendingMoves;
      if (place && position) this.moveTo(place, position, restart);
      if (place && !this.position) this.listener.fail("the file has no frame that is whole");
      this.settle();
    });
    this.listener.changed();
    return new Promise((resolve) =>
      this.arrivals.push(() => {
        if (!quiet && !this.closed) this.listener.notify("seeked");
        resolve();
      }),
    );
  }

  private moveTo(place: Place, position: Position, restart: boolean): void {
    this.position = position;
    // The clock already has the time of a later jump, if one is waiting.
    if (this.pendingMoves === 0) {
      this.clock.time = place.kind === "time" ? Math.max(place.time, position.start) : position.start;
    }
    this.ended = place.kind === "time" && this.timeline?.complete === true && place.time >= this.duration;
    if (restart || !this.queue.tryShowing(position.picture)) this.queue.restart(position, this.withPrevious);
    this.sendPace();
  }

  // The clicks and keys are asked for only once the picture shows, so that they never delay it.
  private followInput(): void {
    if (this.description?.hasInput && !this.seeking) this.input.follow(this.time);
  }

  // While playing, each animation frame asks for the input anew, so only a paused move can wait for the answer.
  private settle(): void {
    this.followInput();
    this.listener.changed();
    if (this.seeking || (this.paused && this.input.pending)) return;
    for (const arrive of this.arrivals.splice(0)) arrive();
  }

  private receive(reply: Reply): void {
    switch (reply.kind) {
      case "opened":
        this.description = reply.description;
        this.sound.setTracks(reply.description.audioTracks);
        break;
      case "timeline":
        this.timeline = reply.timeline;
        break;
      case "moreMarks":
        this.marks = [...this.marks, ...reply.marks].sort((a, b) => a.frame - b.frame);
        this.listener.notify("markschange");
        return;
      case "input":
        this.input.take(reply.overlay);
        if (this.paused || this.arrivals.length > 0) this.settle();
        return;
      case "picture":
        if (reply.stream === this.queue.stream) this.receivePicture(reply.picture);
        return;
      case "picturesEnded":
        if (reply.stream === this.queue.stream) this.queue.ended = true;
        return;
      case "sound":
      case "soundFailed":
        this.sound.take(reply);
        break;
      case "failed":
        this.listener.fail(reply.message);
        return;
    }
    this.listener.changed();
  }

  private receivePicture(picture: Picture): void {
    this.queue.add(picture);
    if (!picture.wanted) return;
    // The frame that was sought may have turned out to be lost.
    if (picture.position.frame !== this.position?.frame) this.clock.time = picture.position.start;
    this.position = picture.position;
    this.queue.show(this.queue.length);
    this.sendPace();
    this.settle();
  }

  private sendPace(): void {
    const { stream, taken } = this.queue;
    this.connection.send({ kind: "pace", stream, taken, playing: !this.paused, speed: this.speed, time: this.time });
  }

  private animate(): void {
    this.animation = requestAnimationFrame(() => {
      this.animate();
      this.tick();
    });
  }

  private tick(): void {
    if (this.seeking) return;
    this.showDuePictures();
    const { queue, clock } = this;
    const { time } = clock;
    const idle = this.skipsIdle ? this.idleAfter(time) : undefined;
    if (queue.ended && queue.length === 0 && time >= this.duration) {
      this.reachEnd();
    } else if (idle && time >= idle.start + IDLE_GLIMPSE) {
      void this.seek(idle.end, true);
    } else {
      this.runIfReady();
    }
    this.followInput();
    this.listener.changed();
  }

  // Once the clock waits, it does so until the decoder is ahead again.
  private runIfReady(): void {
    const { queue, clock } = this;
    const allowedLag = clock.running ? MAX_DECODER_LAG * clock.speed : 0;
    const hasPictures = queue.ended || queue.length > 0 || clock.time < (queue.shown?.until ?? 0) + allowedLag;
    if (this.sound.prepare() && hasPictures) {
      clock.run();
      this.sound.speaker?.feed();
    } else if (clock.running) {
      ++this.statistics.stalls;
      this.halt();
    }
  }

  private showDuePictures(): void {
    const { queue } = this;
    const { time, speed } = this.clock;
    if (queue.due(0) > time) return;
    const allowedLag = speed > 1 || document.hidden ? 0 : MAX_SHOWING_LAG * speed;
    let count = 1;
    while (queue.due(count) <= time - allowedLag) ++count;
    ++this.statistics.pictures;
    if (!document.hidden) this.statistics.dropped += count - 1;
    queue.show(count);
    this.position = queue.shown;
    if (queue.shown && queue.shown.start > time) {
      this.halt(); // The frames up to this one are lost.
      this.clock.time = queue.shown.start;
    }
    this.sendPace();
  }

  private reachEnd(): void {
    if (this.loop && this.duration > 0) {
      void this.seek(0, true);
      return;
    }
    this.stop();
    this.listener.notify("pause");
    void this.seek(this.duration, true).then(() => this.closed || this.listener.notify("ended"));
  }
}
