// One tiling texture that gives every surface its grain: two kinds of noise, and cobbles with their shades.

import { DataTexture, LinearFilter, LinearMipmapLinearFilter, RepeatWrapping } from "three";

import { dice } from "../models/shapes";

const SIDE = 256;
const COBBLES = 12;

function lattice(cells: number, seed: number): (column: number, row: number) => number {
  const values = Array.from({ length: cells * cells }, dice(cells, seed));
  return (column, row) => values[((row + cells) % cells) * cells + ((column + cells) % cells)];
}

function noise(seed: number, octaves: number[]): (x: number, y: number) => number {
  const layers = octaves.map((cells) => ({ cells, at: lattice(cells, seed) }));
  const blend = (from: number, to: number, part: number) => from + (to - from) * part * part * (3 - 2 * part);
  return (x, y) =>
    layers.reduce((sum, { cells, at }, octave) => {
      const [column, row, across, down] = [
        Math.floor(x * cells),
        Math.floor(y * cells),
        (x * cells) % 1,
        (y * cells) % 1,
      ];
      const value = blend(
        blend(at(column, row), at(column + 1, row), across),
        blend(at(column, row + 1), at(column + 1, row + 1), across),
        down,
      );
      return sum + (value - 0.5) / (1 + octave);
    }, 0.5);
}

/** How far a point is from the nearest joint, and its stone's shade. */
function cobbles(): (x: number, y: number) => number[] {
  const [east, south, shade] = [1, 2, 3].map((seed) => lattice(COBBLES, seed));
  return (x, y) => {
    let [nearest, second, tone] = [9, 9, 0];
    for (let near = 0; near < 9; near++) {
      const [column, row] = [
        Math.floor(x * COBBLES) + (near % 3) - 1,
        Math.floor(y * COBBLES) + Math.floor(near / 3) - 1,
      ];
      const distance = Math.hypot(
        column + 0.2 + 0.6 * east(column, row) - x * COBBLES,
        row + 0.2 + 0.6 * south(column, row) - y * COBBLES,
      );
      if (distance < nearest) [second, nearest, tone] = [nearest, distance, shade(column, row)];
      else second = Math.min(second, distance);
    }
    return [Math.min(5 * (second - nearest), 1), tone];
  };
}

function paint(): DataTexture {
  const [broad, fine, stones] = [noise(1, [4, 8, 16, 32]), noise(2, [32, 64, 128]), cobbles()];
  const pixels = new Uint8ClampedArray(4 * SIDE * SIDE);
  for (let at = 0; at < SIDE * SIDE; at++) {
    const [x, y] = [(at % SIDE) / SIDE, Math.floor(at / SIDE) / SIDE];
    pixels.set(
      [broad(x, y), fine(x, y), ...stones(x, y)].map((value) => 255 * value),
      4 * at,
    );
  }
  const settings = {
    wrapS: RepeatWrapping,
    wrapT: RepeatWrapping,
    magFilter: LinearFilter,
    minFilter: LinearMipmapLinearFilter,
  };
  return Object.assign(new DataTexture(new Uint8Array(pixels), SIDE, SIDE), settings, {
    generateMipmaps: true,
    anisotropy: 4,
    needsUpdate: true,
  });
}

/** What all shaders share. */
export const shared = { grain: { value: paint() }, seconds: { value: 0 } };
