// A map's `icon`, which is painted over its grass: roads, squares and bare earth.

import { CanvasTexture, SRGBColorSpace, type Texture } from "three";

const MAX_SIDE = 1024;

export class Picture {
  readonly texture: Texture;
  private readonly pixels: ImageData;

  private constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly cells: number[],
  ) {
    this.pixels = canvas.getContext("2d")!.getImageData(0, 0, canvas.width, canvas.height);
    this.texture = Object.assign(new CanvasTexture(canvas), {
      colorSpace: SRGBColorSpace,
      flipY: false,
      generateMipmaps: true,
    });
  }

  /** Without a URL, or if that fails, it is clear. */
  static async load(url: string | undefined, cells: number[]): Promise<Picture> {
    const [width, height] = cells.map((side) => Math.min(2 * side, MAX_SIDE));
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    if (url) {
      const image = Object.assign(new Image(), { src: url });
      await image.decode().then(
        () => canvas.getContext("2d")!.drawImage(image, 0, 0, width, height),
        () => console.warn(`the picture ${url} cannot be shown`),
      );
    }
    return new Picture(canvas, cells);
  }

  /** Whether it hides the grass of a cell. */
  covers(column: number, row: number): boolean {
    const { width, height, data } = this.pixels;
    const [x, y] = [
      Math.floor(((column + 0.5) * width) / this.cells[0]),
      Math.floor(((row + 0.5) * height) / this.cells[1]),
    ];
    return data[4 * (y * width + x) + 3] > 140;
  }
}
