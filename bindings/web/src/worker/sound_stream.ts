// Reads, decodes and sends the sound of one track, as far ahead as the player asks.

import { type AudioTrack, messageOf, type Send, type SoundBlock } from "../protocol";
import type { Decoder, PlacedSound } from "./decoder";
import { openSoundDecoder, type SoundDecoder } from "./sound_decoder";

// Each round reads this many seconds, and sends what has found its place by then.
const ROUND_SECONDS = 0.5;

export class SoundStream {
  private readonly soundDecoder: Promise<SoundDecoder>;
  private readonly unplaced = new Map<number, Omit<SoundBlock, "start">>(); // by the number of the packet
  private readonly blocks: SoundBlock[] = [];
  private wantedUntil: number;
  private readUntil: number;
  private placedUntil = Number.NEGATIVE_INFINITY;
  private busy = false;
  private closed = false;

  constructor(
    private readonly decoder: Decoder,
    private readonly send: Send,
    private readonly stream: number,
    track: AudioTrack,
    from: number,
  ) {
    this.wantedUntil = from;
    this.readUntil = from;
    decoder.seekSound(track.number, from);
    this.soundDecoder = openSoundDecoder(track, (packet, channels, sampleRate) => {
      if (this.closed) return; // The decoder reads for the next stream by now.
      this.unplaced.set(packet.number, { channels, sampleRate });
      this.keepAudibleParts(decoder.placeSound(packet, channels[0]?.length ?? 0, sampleRate));
    });
    this.need(stream, from);
  }

  need(stream: number, until: number): void {
    if (stream !== this.stream) return;
    this.wantedUntil = Math.max(this.wantedUntil, until);
    if (this.busy) return;
    this.catchUp().catch((error) => {
      this.close();
      this.send({ kind: "soundFailed", stream, message: messageOf(error) });
    });
  }

  close(): void {
    this.closed = true;
    this.soundDecoder.then(
      (soundDecoder) => soundDecoder.close(),
      () => {},
    );
  }

  private keepAudibleParts(places: PlacedSound[]): void {
    for (const { number, start, end, from, to } of places) {
      const decoded = this.unplaced.get(number);
      this.unplaced.delete(number);
      if (from >= to) continue;
      this.placedUntil = Math.max(this.placedUntil, end);
      if (decoded)
        this.blocks.push({ ...decoded, start, channels: decoded.channels.map((all) => all.slice(from, to)) });
    }
  }

  private async catchUp(): Promise<void> {
    this.busy = true;
    const soundDecoder = await this.soundDecoder;
    while (!this.closed && this.placedUntil < this.wantedUntil) {
      const asked = this.readUntil + ROUND_SECONDS;
      const { packets, until } = this.decoder.readSound(asked);
      this.readUntil = until;
      // The decoder and the placer both hold packets back, which must not wait for the end of a long silence.
      const silenceFollows = until === Number.POSITIVE_INFINITY || (packets.length === 0 && until >= asked - 1e-6);
      await soundDecoder.decode(packets, silenceFollows);
      if (this.closed) break;
      if (silenceFollows) {
        this.keepAudibleParts(this.decoder.placeRestOfSound());
        this.placedUntil = Math.max(this.placedUntil, until);
      }
      const blocks = this.blocks.splice(0);
      const buffers = blocks.flatMap((block) => block.channels.map((samples) => samples.buffer));
      this.send({ kind: "sound", stream: this.stream, blocks, until: this.placedUntil }, buffers);
    }
    this.busy = false;
  }
}
