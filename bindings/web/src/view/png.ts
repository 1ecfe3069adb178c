// Makes a PNG of a picture, turned as the stream says but not stretched.

import type { Format } from "../protocol";

function turned(image: ImageData, { mirrorX, mirrorY, transposed }: Format): ImageData {
  const { width, height } = image;
  const result = transposed ? new ImageData(height, width) : new ImageData(width, height);
  const to = new Uint32Array(result.data.buffer);
  new Uint32Array(image.data.buffer).forEach((pixel, i) => {
    const [column, row] = [i % width, Math.floor(i / width)];
    const x = mirrorX ? width - 1 - column : column;
    const y = mirrorY ? height - 1 - row : row;
    to[transposed ? x * height + y : y * width + x] = pixel;
  });
  return result;
}

// A 2D canvas would multiply the colours by their alpha, and so change those of translucent pixels.
export async function encodePng(image: ImageData, format: Format): Promise<Blob> {
  const bitmap = await createImageBitmap(turned(image, format), { premultiplyAlpha: "none" });
  const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
  canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(bitmap);
  return canvas.convertToBlob({ type: "image/png" });
}
