// Reads the bytes of a recording synchronously, which is what the core expects and what only a worker may do.

import type { RemoteFile, Source } from "../protocol";

const BLOCK_BYTES = 256 << 10;
const MAX_BLOCKS_PER_REQUEST = 16;
const MAX_CACHED_BLOCKS = 256;
const TIMEOUT_MS = 60_000;
const ATTEMPTS = 3;

function requestRange(file: RemoteFile, start: number, end: number): ArrayBuffer {
  const request = new XMLHttpRequest();
  for (let attempt = 1; request.status === 0 || (request.status >= 500 && attempt <= ATTEMPTS); ++attempt) {
    if (attempt > ATTEMPTS) throw new Error("the connection to the server is lost");
    request.open("GET", file.url, false);
    request.responseType = "arraybuffer";
    request.timeout = TIMEOUT_MS;
    request.setRequestHeader("Range", `bytes=${start}-${end - 1}`);
    try {
      request.send();
    } catch {
      // The status stays 0, so the loop tries again.
    }
  }
  if (request.status !== 206) throw new Error(`the server answers a range request with status ${request.status}`);
  const bytes: ArrayBuffer = request.response;
  if (bytes.byteLength !== end - start) throw new Error("the file has changed on the server");
  return bytes;
}

/** The frames, the pictures and the sound have a reader each, and this cache lets them share what is downloaded. */
export class FileBytes {
  private readonly blocks = new Map<number, Uint8Array>(); // The least recently used comes first.

  constructor(private readonly source: Source) {}

  /** Fills some of `into` from an offset before the end of the file, and returns how much. */
  read(offset: number, into: Uint8Array): number {
    const index = Math.floor(offset / BLOCK_BYTES);
    const block = this.blocks.get(index) ?? this.load(index);
    this.blocks.delete(index);
    this.blocks.set(index, block);
    const start = offset - index * BLOCK_BYTES;
    const part = block.subarray(start, start + into.length);
    into.set(part);
    return part.length;
  }

  // A request is as long as the run of cached blocks before it, so reading in order takes ever fewer round trips.
  private load(first: number): Uint8Array {
    let count = 1;
    while (count < MAX_BLOCKS_PER_REQUEST && this.blocks.has(first - count - 1) && !this.blocks.has(first + count)) {
      ++count;
    }
    const { source } = this;
    const start = first * BLOCK_BYTES;
    const end = Math.min(start + count * BLOCK_BYTES, source.size);
    const bytes = new Uint8Array(
      source instanceof Blob
        ? new FileReaderSync().readAsArrayBuffer(source.slice(start, end))
        : requestRange(source, start, end),
    );
    for (let at = BLOCK_BYTES; at < bytes.length; at += BLOCK_BYTES) {
      this.blocks.set(first + at / BLOCK_BYTES, bytes.slice(at, at + BLOCK_BYTES));
    }
    for (const index of this.blocks.keys()) {
      if (this.blocks.size < MAX_CACHED_BLOCKS) break;
      this.blocks.delete(index);
    }
    return bytes.slice(0, BLOCK_BYTES);
  }
}
