// Starts the worker of one player, and carries the messages between the two. The worker's script and its WebAssembly
// are inside the bundle, so that a page needs no other file.

import compressedDecoder from "generated/decoder.wasm.gz";
import workerScript from "generated/worker.txt";
import { fromBase64 } from "../base64";
import type { Place, Position, Reply, Request, Source } from "../protocol";

// All players of a page share these.
let compiled: Promise<WebAssembly.Module> | undefined;
let workerUrl: string | undefined;

export function compileDecoder(): Promise<WebAssembly.Module> {
  compiled ??= (async () => {
    const unpacked = new Blob([fromBase64(compressedDecoder)]).stream().pipeThrough(new DecompressionStream("gzip"));
    return WebAssembly.compile(await new Response(unpacked).arrayBuffer());
  })().catch((cause) => {
    throw new Error("this browser is too old for the decoder, or the page forbids WebAssembly", { cause });
  });
  return compiled;
}

export class Connection {
  private readonly worker: Worker;
  private readonly questions = new Map<number, (position: Position | undefined) => void>();
  private lastId = 0;

  constructor(module: WebAssembly.Module, source: Source, onReply: (reply: Reply) => void) {
    workerUrl ??= URL.createObjectURL(new Blob([workerScript], { type: "text/javascript" }));
    this.worker = new Worker(workerUrl, { name: "rdv decoder" });
    this.worker.onerror = (event) =>
      onReply({ kind: "failed", message: event.message || "the page does not allow the decoder's worker" });
    this.worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if (data.kind !== "located") return onReply(data);
      this.questions.get(data.id)?.(data.position);
      this.questions.delete(data.id);
    };
    this.send({ kind: "open", module, source });
  }

  send(request: Request): void {
    this.worker.postMessage(request);
  }

  /** Finds a frame without decoding it. */
  locate(place: Place): Promise<Position | undefined> {
    const id = ++this.lastId;
    this.send({ kind: "locate", id, place });
    return new Promise((resolve) => this.questions.set(id, resolve));
  }

  close(): void {
    this.worker.onmessage = null;
    this.worker.terminate();
  }
}
