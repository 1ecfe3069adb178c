// Turns the packets of an audio track into samples, with the browser's AudioDecoder unless they are plain PCM.

import type { AudioTrack } from "../protocol";
import type { SoundPacket } from "./decoder";
import { pcmConverter } from "./pcm";

/** Receives all samples of one packet, the hidden ones too. */
export type OnSamples = (packet: SoundPacket, channels: Float32Array<ArrayBuffer>[], sampleRate: number) => void;

export interface SoundDecoder {
  /** A lossy decoder may keep the last packets' samples until it is given more, or until `last` says that none follow soon. */
  decode(packets: SoundPacket[], last: boolean): Promise<void>;
  close(): void;
}

const CODEC_STRINGS = new Map([
  ["aac", "mp4a.40.2"],
  ["flac", "flac"],
  ["mp3", "mp3"],
  ["opus", "opus"],
  ["vorbis", "vorbis"],
  ["pcm_alaw", "alaw"],
  ["pcm_mulaw", "ulaw"],
]);
// "fLaC", and the header of a last metadata block that is a STREAMINFO of 34 bytes.
const FLAC_START = [0x66, 0x4c, 0x61, 0x43, 0x80, 0, 0, 34];
const OPUS_PRE_SKIP_OFFSET = 10;
const MAX_FAILURES_IN_A_ROW = 20;

/** Counts the channels of one of FFmpeg's layouts, such as "stereo", "5.1(side)", "FL+FR+LFE" or "3 channels". */
function countChannels(layout: string): number {
  const named = { mono: 1, stereo: 2, downmix: 2, quad: 4, hexagonal: 6, octagonal: 8, cube: 8, hexadecagonal: 16 };
  const name = layout.replace(/\(.*/, "");
  if (Object.hasOwn(named, name)) return named[name as keyof typeof named];
  return name.match(/^\d+|(?<=\.)\d+/g)?.reduce((sum, part) => sum + Number(part), 0) ?? name.split("+").length;
}

function descriptionOf({ codec, setup }: AudioTrack): { description?: Uint8Array } {
  if (setup.length === 0) return {};
  if (codec === "flac" && setup.length === 34) return { description: Uint8Array.from([...FLAC_START, ...setup]) };
  // Browsers differ in whether they drop the pre-skip. Without one, they all return every sample.
  if (codec === "opus") return { description: setup.slice().fill(0, OPUS_PRE_SKIP_OFFSET, OPUS_PRE_SKIP_OFFSET + 2) };
  return { description: setup };
}

// Browsers make up the timestamps of their output, so outputs are matched to packets by their order.
class BrowserDecoder implements SoundDecoder {
  private decoder: AudioDecoder | undefined;
  private waiting: SoundPacket[] = [];
  private failures = 0;
  private wake = () => {};

  constructor(
    private readonly config: AudioDecoderConfig,
    private readonly onSamples: OnSamples,
  ) {}

  async decode(packets: SoundPacket[], last: boolean): Promise<void> {
    for (const packet of packets) {
      if (packet.data.length === 0) continue;
      const fresh = this.decoder?.state !== "configured";
      const decoder = fresh || !this.decoder ? this.open() : this.decoder;
      // The first packet that a Vorbis decoder gets only primes it.
      if (fresh && this.config.codec === "vorbis") this.onSamples(packet, [], this.config.sampleRate);
      else this.waiting.push(packet);
      decoder.decode(new EncodedAudioChunk({ type: "key", timestamp: 0, data: packet.data }));
    }
    while (this.decoder?.state === "configured" && this.decoder.decodeQueueSize > 0) {
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
    // A failure has been counted by the error callback.
    if (last && this.decoder?.state === "configured") await this.decoder.flush().catch(() => {});
    if (this.failures >= MAX_FAILURES_IN_A_ROW || (last && this.failures > 0 && this.waiting.length > 1)) {
      throw new Error("this browser fails to decode it");
    }
    if (last) this.close(); // A flush has reset the decoder, so any later packet is a first one again.
  }

  close(): void {
    if (this.decoder?.state === "configured") this.decoder.close();
    this.wake();
  }

  // A bad packet closes a decoder. The packets that it still held stay silent, and a new one takes the next.
  private open(): AudioDecoder {
    this.waiting = [];
    this.decoder = new AudioDecoder({
      output: (data) => this.take(data),
      error: () => {
        ++this.failures;
        this.wake();
      },
    });
    this.decoder.ondequeue = () => this.wake();
    this.decoder.configure(this.config);
    return this.decoder;
  }

  private take(data: AudioData): void {
    // Firefox answers the packet that primes a Vorbis decoder with an empty output, and Chromium with none.
    if (data.numberOfFrames === 0) {
      data.close();
      return;
    }
    const channels = Array.from({ length: data.numberOfChannels }, (_, planeIndex) => {
      const samples = new Float32Array(data.numberOfFrames);
      data.copyTo(samples, { planeIndex, format: "f32-planar" });
      return samples;
    });
    const packet = this.waiting.shift();
    if (packet) this.onSamples(packet, channels, data.sampleRate);
    this.failures = 0;
    data.close();
  }
}

/** Throws an error that says why, if this browser cannot decode the track. */
export async function openSoundDecoder(track: AudioTrack, onSamples: OnSamples): Promise<SoundDecoder> {
  const sampleRate = Number(track.parameters.get("sample_rate"));
  if (!(sampleRate > 0)) throw new Error("the file does not state its sample rate");
  const numberOfChannels = countChannels(track.parameters.get("channel_layout") ?? "stereo");
  const convert = pcmConverter(track.codec, numberOfChannels);
  if (convert) {
    return {
      async decode(packets) {
        for (const packet of packets) onSamples(packet, convert(packet.data), sampleRate);
      },
      close() {},
    };
  }
  const codec = CODEC_STRINGS.get(track.codec);
  if (!codec) throw new Error("browsers have no decoder for it");
  if (!isSecureContext) throw new Error("browsers decode it only on pages from https:, localhost or a file");
  const config = { codec, sampleRate, numberOfChannels, ...descriptionOf(track) };
  if (!("AudioDecoder" in self) || !(await AudioDecoder.isConfigSupported(config)).supported) {
    throw new Error("this browser has no decoder for it");
  }
  return new BrowserDecoder(config, onSamples);
}
