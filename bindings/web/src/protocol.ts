// The messages between a player and its worker. All times are in seconds since the first frame.

/** A file on a server that answers range requests. */
export interface RemoteFile {
  url: string;
  size: number;
}

export type Source = Blob | RemoteFile;

export interface Stretch {
  start: number;
  end: number;
}

export interface Chapter extends Stretch {
  title: string;
}

export interface Mark {
  frame: number;
  time: number;
  text: string;
}

/** A button that is held at this pixel, or was just released there. */
export interface Click {
  x: number;
  y: number;
  /** 1 is the left button, 2 the middle one and 3 the right one. */
  button: number;
  /** It is 0 while the button is held, and then rises to 1. */
  fade: number;
}

/** The recorded input that shows at one moment. */
export interface InputOverlay {
  clicks: Click[];
  keys: string;
}

export interface AudioTrack {
  /** Its place among all tracks of the file. */
  number: number;
  codec: string;
  title: string;
  setup: Uint8Array;
  parameters: Map<string, string>;
}

export interface Description {
  tags: [name: string, value: string][];
  chapters: Chapter[];
  audioTracks: AudioTrack[];
  /** Whether the pointer or the keys were recorded. */
  hasInput: boolean;
  /** Whether the file was made from a damaged or unfinished one. */
  sourceWasDamaged: boolean;
}

export interface Loss {
  start: number;
  unfinished: boolean;
  text: string;
}

/** What is known about the frames so far. It grows as the worker reads the file. */
export interface Timeline {
  duration: number;
  frames: number;
  /** Whether `duration` and `frames` are final. Those of a file without an index are not until it has been read. */
  complete: boolean;
  /** How busy the screen was in each of many equal parts of the recording, from 0 to 255. */
  levels: Uint8Array;
  idle: Stretch[];
  unread: Stretch[];
  losses: Loss[];
}

/** A frame that can be shown. A repeat has the picture of an earlier frame, whose number is `picture`. */
export interface Position {
  frame: number;
  picture: number;
  start: number;
  /** The picture shows at least until then. */
  until: number;
  /** Whether this frame stands in for a lost one. */
  afterLoss: boolean;
}

export type Place =
  | { kind: "time"; time: number }
  | { kind: "frame"; frame: number; backwards: boolean }
  | { kind: "changeAfter"; picture: number };

export interface Format {
  width: number;
  height: number;
  /** The size after rotation, with one side stretched to give the pixel aspect. */
  naturalWidth: number;
  naturalHeight: number;
  /** The picture's own axes are mirrored first, and then transposed. */
  mirrorX: boolean;
  mirrorY: boolean;
  transposed: boolean;
  /** Code points of ITU-T H.273. */
  primaries: number;
  transfer: number;
  codec: string;
  pixelFormat: string;
}

export interface Region {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** It has the regions that differ from the last picture that the player has taken, or else one whole region. */
export interface Picture {
  position: Position;
  /** When to show it. After a loss that is before its start, and the clock jumps. */
  due: number;
  /** Whether it is the picture that the stream was started for. */
  wanted: boolean;
  format: Format;
  /** In seconds since 1970 UTC. */
  wallClock: number | undefined;
  regions: Region[];
  /** The RGBA rows of one region after another. */
  pixels: Uint8Array<ArrayBuffer>;
}

/** Audible samples, with one array for each channel. */
export interface SoundBlock {
  start: number;
  sampleRate: number;
  channels: Float32Array<ArrayBuffer>[];
}

/** Each start of a stream of pictures or sound has a new number, by which both sides know stale messages. */
export type Request =
  | { kind: "open"; module: WebAssembly.Module; source: Source }
  | { kind: "locate"; id: number; place: Place }
  | { kind: "startPictures"; stream: number; position: Position; withPrevious: boolean; takenBefore: number }
  | { kind: "pace"; stream: number; taken: number; playing: boolean; speed: number; time: number }
  | { kind: "findInput"; time: number }
  | { kind: "startSound"; stream: number; track: AudioTrack; from: number }
  | { kind: "needSound"; stream: number; until: number };

export type Reply =
  | { kind: "opened"; description: Description }
  | { kind: "timeline"; timeline: Timeline }
  | { kind: "moreMarks"; marks: Mark[] }
  | { kind: "input"; overlay: InputOverlay }
  | { kind: "located"; id: number; position: Position | undefined }
  | { kind: "picture"; stream: number; picture: Picture }
  | { kind: "picturesEnded"; stream: number }
  | { kind: "sound"; stream: number; blocks: SoundBlock[]; until: number }
  | { kind: "soundFailed"; stream: number; message: string }
  | { kind: "failed"; message: string };

export type Send = (reply: Reply, transfer?: Transferable[]) => void;

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
