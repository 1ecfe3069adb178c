// The typed face of the WebAssembly module, whose side of this interface is decoder/exports.cpp and decoder/host.h.

import type {
  AudioTrack,
  Chapter,
  Click,
  Description,
  Format,
  InputOverlay,
  Loss,
  Mark,
  Place,
  Position,
  Region,
  Source,
  Stretch,
  Timeline,
} from "../protocol";
import { FileBytes } from "./file_bytes";

export interface SoundPacket {
  /** Packets count from 0 after each seek. */
  number: number;
  data: Uint8Array;
}

/** The samples `from` up to `to` of a packet are audible, and play during the stretch. The others are hidden. */
export interface PlacedSound extends Stretch {
  number: number;
  from: number;
  to: number;
}

export interface DecodedPicture {
  format: Format;
  wallClock: number | undefined;
  regions: Region[];
  /** The whole picture, which is valid until the decoder's next call. */
  rgba: Uint8Array;
}

interface ResultKinds {
  error: { message: string };
  file: { indexed: boolean; hasInput: boolean; sourceWasDamaged: boolean };
  tag: { name: string; value: string };
  chapter: Chapter;
  mark: Mark;
  track: Omit<AudioTrack, "parameters">;
  parameter: { name: string; value: string };
  extent: Pick<Timeline, "duration" | "frames" | "complete" | "levels">;
  idle: Stretch;
  unread: Stretch;
  loss: Loss;
  listing: { more: boolean };
  position: Position;
  picture: Format & { wallClock?: number; rgba: () => Uint8Array };
  region: Region;
  lost: object;
  input: { keys: string };
  click: Click;
  packet: SoundPacket;
  placed: PlacedSound;
  soundRead: { until: number };
}

type Result<Kind extends keyof ResultKinds = keyof ResultKinds> = { [K in Kind]: { kind: K } & ResultKinds[K] }[Kind];

interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  open(size: number): void;
  timeline(): void;
  newMarks(): void;
  listMore(): void;
  revision(): number;
  atTime(time: number): void;
  atFrame(frame: number, backwards: boolean): void;
  pictureAfter(picture: number, notBefore: number): void;
  decodeTowards(picture: number): void;
  forgetLastPicture(): void;
  prepareMemory(): void;
  readInputTowards(time: number): void;
  seekSound(track: number, from: number): void;
  readSound(until: number): void;
  placeSound(number: number, samples: number, sampleRate: number): void;
  placeRestOfSound(): void;
}

const WASI_BAD_DESCRIPTOR = 8;

function all<Kind extends keyof ResultKinds>(results: Result[], kind: Kind): ResultKinds[Kind][] {
  return results.filter((result) => result.kind === kind) as unknown as ResultKinds[Kind][];
}

function only<Kind extends keyof ResultKinds>(results: Result[], kind: Kind): ResultKinds[Kind] {
  const [result] = all(results, kind);
  if (!result) throw new Error(`the decoder gave no ${kind}`);
  return result;
}

export class Decoder {
  readonly description: Description;
  readonly indexed: boolean;
  private readonly exports: Exports;
  private results: Record<string, unknown>[] = [];
  private readError: unknown;

  constructor(module: WebAssembly.Module, source: Source) {
    this.exports = new WebAssembly.Instance(module, this.imports(new FileBytes(source))).exports as unknown as Exports;
    this.exports._initialize();
    const results = this.call(() => this.exports.open(source.size));
    const audioTracks: AudioTrack[] = [];
    for (const result of results) {
      if (result.kind === "track") audioTracks.push({ ...result, parameters: new Map() });
      if (result.kind === "parameter") audioTracks.at(-1)?.parameters.set(result.name, result.value);
    }
    const tags = all(results, "tag").map(({ name, value }): [string, string] => [name, value]);
    const { indexed, hasInput, sourceWasDamaged } = only(results, "file");
    this.description = { tags, chapters: all(results, "chapter"), audioTracks, hasInput, sourceWasDamaged };
    this.indexed = indexed;
  }

  /** Rises whenever the timeline may have changed. */
  get revision(): number {
    return this.exports.revision();
  }

  timeline(): Timeline {
    const results = this.call(() => this.exports.timeline());
    const [idle, unread, losses] = [all(results, "idle"), all(results, "unread"), all(results, "loss")];
    return { ...only(results, "extent"), idle, unread, losses };
  }

  /** Returns the marks that have been found since the last call. */
  newMarks(): Mark[] {
    const results = this.call(() => this.exports.newMarks());
    return all(results, "mark").map(({ frame, time, text }) => ({ frame, time, text }));
  }

  /** Reads a little more of the file for the timeline. Returns false once all has been read. */
  listMore(): boolean {
    const results = this.call(() => this.exports.listMore());
    return only(results, "listing").more;
  }

  locate(place: Place): Position | undefined {
    if (place.kind === "changeAfter") return this.pictureAfter(place.picture, 0);
    const results = this.call(() =>
      place.kind === "time" ? this.exports.atTime(place.time) : this.exports.atFrame(place.frame, place.backwards),
    );
    return all(results, "position")[0];
  }

  pictureAfter(picture: number, notBefore: number): Position | undefined {
    const results = this.call(() => this.exports.pictureAfter(picture, notBefore));
    return all(results, "position")[0];
  }

  /** Does a part of the work for this picture, and must be called again for as long as it returns "pending". */
  decodeTowards(picture: number): DecodedPicture | "pending" | "lost" {
    const results = this.call(() => this.exports.decodeTowards(picture));
    if (all(results, "lost").length > 0) return "lost";
    const [decoded] = all(results, "picture");
    if (!decoded) return "pending";
    const { rgba, wallClock, ...format } = decoded;
    return { format, wallClock, regions: all(results, "region"), rgba: rgba() };
  }

  /** Makes the next picture's regions cover all of it. */
  forgetLastPicture(): void {
    this.exports.forgetLastPicture();
  }

  /** Makes the first seek quicker. A failure does not matter. */
  prepareMemory(): void {
    this.exports.prepareMemory();
  }

  /** Does a part of the work for this time, and must be called again for as long as it returns "pending". */
  readInputTowards(time: number): InputOverlay | "pending" {
    const results = this.call(() => this.exports.readInputTowards(time));
    const [input] = all(results, "input");
    return input ? { keys: input.keys, clicks: all(results, "click") } : "pending";
  }

  seekSound(track: number, from: number): void {
    this.call(() => this.exports.seekSound(track, from));
  }

  /** Returns further packets, and the time up to which all have been read. That is infinite at the end. */
  readSound(until: number): { packets: SoundPacket[]; until: number } {
    const results = this.call(() => this.exports.readSound(until));
    return { packets: all(results, "packet"), until: only(results, "soundRead").until };
  }

  /** Says how many samples a packet has. Returns the places that are now known, which are those of earlier packets. */
  placeSound(packet: SoundPacket, samples: number, sampleRate: number): PlacedSound[] {
    const results = this.call(() => this.exports.placeSound(packet.number, samples, sampleRate));
    return all(results, "placed");
  }

  /** Returns the places of all other packets that have been read. */
  placeRestOfSound(): PlacedSound[] {
    const results = this.call(() => this.exports.placeRestOfSound());
    return all(results, "placed");
  }

  private call(action: () => void): Result[] {
    this.results = [];
    action();
    const results = this.results as unknown as Result[];
    const [error] = all(results, "error");
    if (error) throw this.readError ?? new Error(error.message);
    return results;
  }

  private imports(file: FileBytes): WebAssembly.Imports {
    const utf8 = new TextDecoder();
    // Addresses arrive as signed numbers.
    const bytes = (address: number, length: number) =>
      new Uint8Array(this.exports.memory.buffer, address >>> 0, length >>> 0);
    const text = (address: number, length: number) => utf8.decode(bytes(address, length));
    const set = (name: number, nameLength: number, value: unknown) => {
      const result = this.results.at(-1);
      if (result) result[text(name, nameLength)] = value;
    };
    const host = {
      read: (offset: number, into: number, count: number) => {
        try {
          return file.read(offset, bytes(into, count));
        } catch (error) {
          this.readError = error;
          return -1;
        }
      },
      addResult: (kind: number, length: number) => this.results.push({ kind: text(kind, length) }),
      setNumber: set,
      setFlag: (name: number, nameLength: number, value: number) => set(name, nameLength, value !== 0),
      setText: (name: number, nameLength: number, value: number, length: number) =>
        set(name, nameLength, text(value, length)),
      // A view is made only after the call, since memory that grows meanwhile would invalidate it.
      setBytes: (name: number, nameLength: number, value: number, length: number, copy: number) =>
        set(name, nameLength, copy ? bytes(value, length).slice() : () => bytes(value, length)),
    };
    // The C library refers to these for its standard streams and its environment, which the decoder never uses.
    const wasi = new Proxy({}, { get: () => () => WASI_BAD_DESCRIPTOR });
    return { host, wasi_snapshot_preview1: wasi };
  }
}
