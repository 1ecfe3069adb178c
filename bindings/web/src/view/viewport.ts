// Places the canvas on the stage: rotation, pixel aspect, zoom and pan. Lengths are in the screen's own pixels, so that
// a zoom of 1 is exact on a dense screen too.

import type { Format } from "../protocol";

const ZOOMS = [1 / 16, 1 / 12, 1 / 8, 1 / 6, 1 / 4, 1 / 3, 0.5, 0.75, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64];

interface Point {
  x: number;
  y: number;
}

/** A place in the page's client coordinates, such as that of a pointer event. */
export interface ClientPoint {
  clientX: number;
  clientY: number;
}

// The picture is centred if it fits. Otherwise `centre`, a fraction of its length, comes as near to the stage's middle
// as it can without leaving a border.
function startOffset(length: number, stage: number, centre: number): number {
  if (length <= stage) return (stage - length) / 2;
  return Math.min(Math.max(stage / 2 - centre * length, stage - length), 0);
}

export class Viewport {
  private format: Format | undefined;
  private zoom: number | undefined; // Without one, the picture fits the stage.
  private square = false; // whether the pixel aspect is set aside
  private centre: Point = { x: 0.5, y: 0.5 };
  private rect = { x: 0, y: 0, width: 1, height: 1 };
  private scale = 1;

  constructor(
    private readonly stage: HTMLElement,
    private readonly canvas: HTMLCanvasElement,
    private readonly onLayOut: () => void,
  ) {
    new ResizeObserver(() => this.layOut()).observe(stage);
  }

  get zoomed(): boolean {
    return this.zoom !== undefined;
  }

  get percent(): number {
    return Math.round(100 * this.scale);
  }

  /** The stage keeps the shape of the first picture, so that the page does not move when the size changes. */
  setFormat(format: Format | undefined): void {
    if (format && !this.format) this.stage.style.aspectRatio = `${format.naturalWidth} / ${format.naturalHeight}`;
    if (!format) this.zoom = undefined;
    this.format = format;
    this.layOut();
  }

  fit(): void {
    this.zoom = undefined;
    this.layOut();
  }

  oneToOne(): void {
    this.zoomTo(1, true);
  }

  zoomBy(direction: 1 | -1, fixed?: ClientPoint): void {
    const zoom = direction > 0 ? ZOOMS.find((z) => z > this.scale) : ZOOMS.findLast((z) => z < this.scale);
    if (zoom) this.zoomTo(zoom, this.zoomed && this.square, fixed);
  }

  pan(clientX: number, clientY: number): void {
    const { rect } = this;
    const { x, y } = this.middle();
    this.centre = {
      x: (x - rect.x - clientX * devicePixelRatio) / rect.width,
      y: (y - rect.y - clientY * devicePixelRatio) / rect.height,
    };
    this.layOut();
  }

  /** Returns the column and the row of the stored picture that show at this place. */
  pixelAt(place: ClientPoint): Point | undefined {
    const { format } = this;
    const { x, y } = this.fractionAt(this.onStage(place));
    if (!format || x < 0 || x >= 1 || y < 0 || y >= 1) return undefined;
    const column = Math.floor((format.transposed ? y : x) * format.width);
    const row = Math.floor((format.transposed ? x : y) * format.height);
    return {
      x: format.mirrorX ? format.width - 1 - column : column,
      y: format.mirrorY ? format.height - 1 - row : row,
    };
  }

  /** Returns where a stored pixel's middle shows, in CSS pixels from the stage's corner, if the picture has it. */
  placeOf({ x, y }: Point): Point | undefined {
    const { format, rect } = this;
    if (!format || x < 0 || x >= format.width || y < 0 || y >= format.height) return undefined;
    const across = (format.mirrorX ? format.width - x - 0.5 : x + 0.5) / format.width;
    const down = (format.mirrorY ? format.height - y - 0.5 : y + 0.5) / format.height;
    return {
      x: (rect.x + (format.transposed ? down : across) * rect.width) / devicePixelRatio,
      y: (rect.y + (format.transposed ? across : down) * rect.height) / devicePixelRatio,
    };
  }

  private onStage({ clientX, clientY }: ClientPoint): Point {
    const { left, top } = this.stage.getBoundingClientRect();
    return { x: (clientX - left) * devicePixelRatio, y: (clientY - top) * devicePixelRatio };
  }

  private middle(): Point {
    const { width, height } = this.stage.getBoundingClientRect();
    return { x: (width * devicePixelRatio) / 2, y: (height * devicePixelRatio) / 2 };
  }

  private fractionAt({ x, y }: Point): Point {
    return { x: (x - this.rect.x) / this.rect.width, y: (y - this.rect.y) / this.rect.height };
  }

  private zoomTo(zoom: number, square: boolean, fixed?: ClientPoint): void {
    const middle = this.middle();
    const point = fixed ? this.onStage(fixed) : middle;
    const place = this.fractionAt(point);
    this.zoom = zoom;
    this.square = square;
    this.layOut();
    this.centre = {
      x: place.x + (middle.x - point.x) / this.rect.width,
      y: place.y + (middle.y - point.y) / this.rect.height,
    };
    this.layOut();
  }

  private layOut(): void {
    const { format, canvas } = this;
    if (!format) return;
    const middle = this.middle();
    const rotated = format.transposed ? [format.height, format.width] : [format.width, format.height];
    const [across = 1, down = 1] = this.zoomed && this.square ? rotated : [format.naturalWidth, format.naturalHeight];
    this.scale = this.zoom ?? Math.min((2 * middle.x) / across, (2 * middle.y) / down);
    const width = Math.max(1, Math.round(across * this.scale));
    const height = Math.max(1, Math.round(down * this.scale));
    const x = Math.round(startOffset(width, 2 * middle.x, this.centre.x));
    const y = Math.round(startOffset(height, 2 * middle.y, this.centre.y));
    this.rect = { x, y, width, height };

    const px = (length: number) => `${length / devicePixelRatio}px`;
    const [ownWidth, ownHeight] = format.transposed ? [height, width] : [width, height];
    // The place is given by layout and not by the transform, because browsers snap only that to whole pixels.
    const [left, top] = [px(x), px(y)];
    const [signX, signY] = [format.mirrorX ? -1 : 1, format.mirrorY ? -1 : 1];
    const mirror = `translate(${format.mirrorX ? 100 : 0}%, ${format.mirrorY ? 100 : 0}%) scale(${signX}, ${signY})`;
    const transform = format.transposed ? `matrix(0, 1, 1, 0, 0, 0) ${mirror}` : mirror;
    const imageRendering = this.scale >= 1 && Number.isInteger(this.scale) ? "pixelated" : "auto";
    Object.assign(canvas.style, { left, top, width: px(ownWidth), height: px(ownHeight), transform, imageRendering });
    this.stage.classList.toggle("zoomed", this.zoomed);
    this.onLayOut();
  }
}
