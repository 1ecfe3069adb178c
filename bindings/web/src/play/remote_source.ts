// Finds out how the file at an address can be read.

import type { Source } from "../protocol";

// A server without ranges sends the whole file before anything can play, which is bearable only up to a point.
const MAX_WHOLE_BYTES = 2 ** 30;

function tooLarge(): Error {
  return new Error("the server does not answer range requests, and the file is too large to download whole");
}

function downloadWhole(body: ReadableStream<Uint8Array>, onDownload: (bytes: number) => void): Promise<Blob> {
  let bytes = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      bytes += chunk.length;
      if (bytes > MAX_WHOLE_BYTES) throw tooLarge();
      onDownload(bytes);
      controller.enqueue(chunk);
    },
  });
  return new Response(body.pipeThrough(counter)).blob().catch(() => {
    throw bytes > MAX_WHOLE_BYTES ? tooLarge() : new Error("the download has failed");
  });
}

/** If the server ignores ranges, this downloads the whole file, and tells `onDownload` how far it has come. */
export async function openRemote(url: URL, signal: AbortSignal, onDownload: (bytes: number) => void): Promise<Source> {
  if (url.protocol === "file:") {
    throw new Error(
      "a page cannot read a file beside it without a server; rdvdec -o FILE.html makes one that holds it",
    );
  }
  const response = await fetch(url, { headers: { Range: "bytes=0-0" }, signal }).catch(() => {
    throw new Error("the server cannot be reached, or does not let this page read the file (CORS)");
  });
  if (response.status === 416) return new Blob(); // Only an empty file has no first byte.
  if (!response.ok || !response.body) throw new Error(`the server answers with status ${response.status}`);
  if (response.status === 206) {
    await response.arrayBuffer();
    const size = Number(response.headers.get("Content-Range")?.split("/")[1]);
    if (size > 0) return { url: url.href, size };
    throw new Error("the server hides the file's size; it must list Content-Range in Access-Control-Expose-Headers");
  }
  if (Number(response.headers.get("Content-Length")) <= MAX_WHOLE_BYTES)
    return downloadWhole(response.body, onDownload);
  await response.body.cancel();
  throw tooLarge();
}
