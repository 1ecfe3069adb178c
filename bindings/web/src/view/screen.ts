// Puts the pictures on a canvas that has exactly their size. A copy in memory keeps the pixels as they were decoded,
// since a canvas multiplies colours by their alpha.

import type { PictureOutput } from "../play/picture_queue";
import type { Format, Picture, Region } from "../protocol";

// Pixels are read as little-endian words, which have red in the lowest byte.
const OPAQUE = 0xff000000;
const DIFFERENCE_COLOUR = 0xffff00ff;
// Each upload has a cost of its own, so more regions than this are drawn as the one rectangle around them.
const MAX_SEPARATE_REGIONS = 24;

function around(regions: Region[]): Region {
  return regions.reduce((a, b) => {
    const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
    const [right, bottom] = [Math.max(a.x + a.width, b.x + b.width), Math.max(a.y + a.height, b.y + b.height)];
    return { x, y, width: right - x, height: bottom - y };
  });
}

export class Screen implements PictureOutput {
  image = new ImageData(1, 1);
  /** The last picture, whose own pixels have gone into `image`. */
  picture: Omit<Picture, "pixels"> | undefined;
  private readonly context: CanvasRenderingContext2D;
  private outdated: Region[] = [];
  private marksDifferences = false;
  private before: Uint32Array | undefined; // the picture before, while differences are marked

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly onFormat: (format: Format) => void,
  ) {
    this.context = canvas.getContext("2d") as CanvasRenderingContext2D;
    canvas.addEventListener("contextrestored", () => this.redraw());
  }

  get showsDifferences(): boolean {
    return this.marksDifferences;
  }

  set showsDifferences(marks: boolean) {
    this.marksDifferences = marks;
    this.before = undefined;
    this.redraw();
  }

  apply({ pixels, ...picture }: Picture): void {
    const { width, height } = picture.format;
    const sameSize = width === this.image.width && height === this.image.height;
    const follows = sameSize && this.picture && this.picture.position.picture < picture.position.picture;
    this.before = this.marksDifferences && follows ? new Uint32Array(this.image.data.buffer).slice() : undefined;
    if (picture.regions.length === 1 && pixels.length === 4 * width * height) {
      this.image = new ImageData(new Uint8ClampedArray(pixels.buffer), width, height);
      this.outdated = [...picture.regions];
    } else {
      this.patch(picture.regions, pixels);
    }
    const formatChanged = JSON.stringify(picture.format) !== JSON.stringify(this.picture?.format);
    this.picture = picture;
    if (formatChanged) this.onFormat(picture.format);
  }

  present(): void {
    const { canvas, context, image } = this;
    let regions = this.outdated.splice(0);
    if (canvas.width !== image.width) canvas.width = image.width;
    if (canvas.height !== image.height) canvas.height = image.height;
    if (this.marksDifferences) {
      context.putImageData(this.differences(), 0, 0);
      return;
    }
    if (regions.length > MAX_SEPARATE_REGIONS) regions = [around(regions)];
    for (const { x, y, width, height } of regions) context.putImageData(image, 0, 0, x, y, width, height);
  }

  /** Frees the memory of the picture. */
  clear(): void {
    this.image = new ImageData(1, 1);
    this.picture = undefined;
    this.showsDifferences = false;
  }

  private patch(regions: Region[], pixels: Uint8Array): void {
    const { data, width } = this.image;
    let at = 0;
    for (const region of regions) {
      for (let row = region.y; row < region.y + region.height; ++row, at += 4 * region.width) {
        data.set(pixels.subarray(at, at + 4 * region.width), 4 * (row * width + region.x));
      }
      this.outdated.push(region);
    }
  }

  private redraw(): void {
    this.outdated = [{ x: 0, y: 0, width: this.image.width, height: this.image.height }];
    this.present();
  }

  private differences(): ImageData {
    const { before, image } = this;
    const marked = new Uint32Array(image.data.buffer).map((pixel, i) =>
      before && before[i] !== pixel ? DIFFERENCE_COLOUR : ((pixel >>> 2) & 0x3f3f3f) | OPAQUE,
    );
    return new ImageData(new Uint8ClampedArray(marked.buffer), image.width, image.height);
  }
}
