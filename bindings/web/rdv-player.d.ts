/**
 * The element `<rdv-player>`, which importing this package defines. Its members are named as those of `<video>` are.
 * Times are in seconds since the first frame, and frames count from 0.
 *
 * It fires "loadeddata", "play", "pause", "seeked", "timeupdate", "ended", "markschange" and "error".
 */
export interface RdvPlayerElement extends HTMLElement {
  src: string;
  currentTime: number;
  playbackRate: number;
  readonly duration: number;
  readonly frame: number;
  readonly frameCount: number;
  readonly paused: boolean;
  readonly ended: boolean;
  readonly tags: [name: string, value: string][];
  /**
   * The marks, in the order of their frames. Those of a finished file are all here at "loadeddata". Those of an
   * unfinished one are found as it is read, and "markschange" fires when there are more. Pass `frame` to `seekFrame`.
   */
  readonly marks: readonly Readonly<{ frame: number; time: number; text: string }>[];
  /** Why the recording cannot be played. */
  readonly error: string | undefined;
  /** Pictures shown and dropped while playing, and how often playing had to wait for the decoder or the network. */
  readonly statistics: { pictures: number; dropped: number; stalls: number };

  /** Opens a file that the page already has, such as one that was dropped on it. */
  open(file: Blob, name?: string): void;
  /** These do nothing before "loadeddata". The promises resolve when the frame shows. */
  play(): void;
  pause(): void;
  seek(time: number): Promise<void>;
  seekFrame(frame: number): Promise<void>;
  /** Returns the frame that shows as a PNG. */
  toBlob(): Promise<Blob>;
}

declare global {
  interface HTMLElementTagNameMap {
    "rdv-player": RdvPlayerElement;
  }
}
