// The worker of one player. It works in short steps, so that a new request soon replaces an old one, and it sleeps when
// there is nothing to do. Pictures come first, and the timeline is read in the time that is left.

import { messageOf, type Reply, type Request, type Source } from "../protocol";
import { Decoder } from "./decoder";
import { PictureStream } from "./picture_stream";
import { SoundStream } from "./sound_stream";

// A larger file on a server is read only where it is played, unless it has no index and its duration is thus unknown.
const MAX_BYTES_READ_UNASKED = 16 << 20;
// The timeline is sent no more often than this while it grows, and less often if making it takes long.
const TIMELINE_PERIOD_MS = 200;

class Session {
  private readonly decoder: Decoder;
  private pictures: PictureStream | undefined;
  private sound: SoundStream | undefined;
  private inputTime: number | undefined; // for which the player awaits the clicks and keys
  private listsMore: boolean;
  private sentRevision = -1;
  private sentComplete = false;
  private timelineDue = 0;
  private memoryPrepared = false;

  constructor(module: WebAssembly.Module, source: Source) {
    this.decoder = new Decoder(module, source);
    this.listsMore = source instanceof Blob || source.size <= MAX_BYTES_READ_UNASKED || !this.decoder.indexed;
    this.sendTimeline();
    this.send({ kind: "opened", description: this.decoder.description });
  }

  handle(request: Request): void {
    const { decoder, send } = this;
    switch (request.kind) {
      case "locate":
        send({ kind: "located", id: request.id, position: decoder.locate(request.place) });
        break;
      case "startPictures":
        // The next picture can build on the last one only if the player has that.
        if (request.takenBefore !== this.pictures?.sent) decoder.forgetLastPicture();
        this.pictures = new PictureStream(decoder, send, request.stream, request.position, request.withPrevious);
        break;
      case "pace":
        this.pictures?.setPace(request);
        break;
      case "findInput":
        this.inputTime = request.time;
        break;
      case "startSound":
        this.sound?.close();
        this.sound = new SoundStream(decoder, send, request.stream, request.track, request.from);
        break;
      case "needSound":
        this.sound?.need(request.stream, request.until);
        break;
    }
  }

  /** Does a little work, and returns false if there was none to do. */
  step(): boolean {
    if (!this.pictures) return false;
    const readInput = this.stepInput();
    const busy = this.pictures.step() || readInput;
    const listed = !busy && this.listsMore;
    if (listed) this.listsMore = this.decoder.listMore();
    if (performance.now() >= this.timelineDue || (listed && !this.listsMore)) this.sendTimeline();
    if (busy || listed) return true;
    if (!this.memoryPrepared) this.decoder.prepareMemory();
    this.memoryPrepared = true;
    return false;
  }

  private stepInput(): boolean {
    if (this.inputTime === undefined) return false;
    const overlay = this.decoder.readInputTowards(this.inputTime);
    if (overlay === "pending") return true;
    this.inputTime = undefined;
    this.send({ kind: "input", overlay });
    return true;
  }

  private sendTimeline(): void {
    if (this.sentRevision === this.decoder.revision && this.sentComplete) return;
    const start = performance.now();
    const timeline = this.decoder.timeline();
    this.sentRevision = this.decoder.revision;
    this.sentComplete = timeline.complete;
    this.timelineDue = start + Math.max(TIMELINE_PERIOD_MS, 50 * (performance.now() - start));
    const marks = this.decoder.newMarks();
    if (marks.length > 0) postMessage({ kind: "moreMarks", marks } satisfies Reply);
    postMessage({ kind: "timeline", timeline } satisfies Reply);
  }

  // The player needs the final duration at the end, and the losses as soon as it meets one.
  private readonly send = (reply: Reply, transfer: Transferable[] = []): void => {
    const isFinal = reply.kind === "picturesEnded" || (reply.kind === "picture" && reply.picture.wanted);
    if (isFinal || (reply.kind === "picture" && reply.picture.position.afterLoss)) this.sendTimeline();
    postMessage(reply, transfer);
  };
}

let session: Session | undefined;
let stepping = false;
// A message to itself lets other messages in between two steps, without the delay of a timer.
const nextStep = new MessageChannel();

function failingVisibly(action: () => void): void {
  try {
    action();
  } catch (error) {
    postMessage({ kind: "failed", message: messageOf(error) } satisfies Reply);
    close();
  }
}

nextStep.port1.onmessage = () =>
  failingVisibly(() => {
    stepping = session?.step() ?? false;
    if (stepping) nextStep.port2.postMessage(null);
  });

self.onmessage = ({ data }: MessageEvent<Request>) =>
  failingVisibly(() => {
    if (data.kind === "open") session = new Session(data.module, data.source);
    else session?.handle(data);
    if (!stepping) nextStep.port2.postMessage(null);
    stepping = true;
  });
