// The map on the stage. It is built a row of cells at a time, so that no frame waits long for it.

import { type BufferGeometry, Group, type Material, Mesh, PlaneGeometry, type Vector3 } from "three";
import { BLOCKED, CHUNK_CELLS, type GameMap, UNITS_PER_METRE } from "throng-client";

import { tuft } from "../models/scenery";
import { Shapes, dice } from "../models/shapes";
import { variables } from "../variables";
import { groundAt, layCell } from "./floors";
import { grassMaterial, ground, groundMaterial, sceneryMaterial, waterMaterial } from "./materials";
import { Obstacle, SOLID_M, raiseObstacle } from "./obstacles";
import type { Picture } from "./picture";

/** The share of the time that goes into building, and what a frame gives while the ground near the player is missing. */
const [BUILDING_SHARE, URGENT_MS] = [0.1, 40];
const GRASS_REACH_M = 48;
/** The plain beyond the map's edge. */
const OUTSKIRTS_M = 500;

export interface Patch {
  root: Group;
  grass: Mesh;
  /** An `Obstacle` for each cell, row by row. */
  obstacles: Uint8Array;
  chunk: number[];
}

function meshOf(geometry: BufferGeometry, material: Material, castShadow = false): Mesh {
  return Object.assign(new Mesh(geometry, material), { castShadow, receiveShadow: true, matrixAutoUpdate: false });
}

function sheet([west, north, east, south]: number[], y: number, material: Material): Mesh {
  const geometry = new PlaneGeometry(east - west, south - north).rotateX(-Math.PI / 2);
  return meshOf(geometry.translate((west + east) / 2, y, (north + south) / 2), material);
}

function dispose(root: Group): void {
  root.removeFromParent().traverse((part) => (part as Mesh).geometry?.dispose());
}

export class Land {
  readonly root = new Group();
  readonly patches = new Map<number, Patch>();
  private work?: Generator<void>;

  constructor(
    readonly map: GameMap,
    readonly picture: Picture,
    readonly isIndoors: boolean,
  ) {
    const [width, depth] = map.terrain.cells.map((side) => side * map.terrain.cellM);
    [ground.picture.value, ground.water.value, ground.paved.value] = [
      picture.texture,
      map.waterM ?? -1e6,
      Number(isIndoors),
    ];
    ground.extent.value.set(width, depth);
    if (isIndoors) return;
    const [far, east, south] = [-OUTSKIRTS_M, width + OUTSKIRTS_M, depth + OUTSKIRTS_M];
    const outskirts = [
      [far, far, east, 0],
      [far, depth, east, south],
      [far, 0, 0, depth],
      [width, 0, east, depth],
    ];
    this.root.add(...outskirts.map((bounds) => sheet(bounds, 0, groundMaterial)));
  }

  update(focus: Vector3, elapsedS: number): void {
    const { terrain } = this.map;
    const chunkM = CHUNK_CELLS * terrain.cellM;
    const distanceM = ([column, row]: number[]) =>
      Math.hypot((column + 0.5) * chunkM - focus.x, (row + 0.5) * chunkM - focus.z) - 0.71 * chunkM;
    for (const [index, { root, grass, chunk }] of this.patches) {
      grass.visible = variables.grass && distanceM(chunk) < GRASS_REACH_M;
      if (distanceM(chunk) < variables.view + chunkM) continue;
      dispose(root);
      this.patches.delete(index);
    }
    const around = (x: number, y: number, reachM: number) => [
      ...terrain.chunksNear([x * UNITS_PER_METRE, y * UNITS_PER_METRE], reachM * UNITS_PER_METRE),
    ];
    const missing = around(focus.x, focus.z, variables.view).filter(
      (it) => !this.patches.has((it[1] << 16) | it[0]) && distanceM(it) < variables.view,
    );
    const untilMs =
      performance.now() +
      (missing.some((it) => distanceM(it) < GRASS_REACH_M) ? URGENT_MS : 1000 * BUILDING_SHARE * elapsedS);
    if (!this.work) {
      // An obstacle may reach into the neighbours.
      const isKnown = ([column, row]: number[]) =>
        around((column + 0.5) * chunkM, (row + 0.5) * chunkM, chunkM).every((it) => terrain.has(it));
      const next = missing.sort((one, other) => distanceM(one) - distanceM(other)).find(isKnown);
      this.work = next && this.build(next);
    }
    while (this.work && performance.now() < untilMs) if (this.work.next().done) this.work = undefined;
  }

  /** Whether a point is underground, or in a wall or a house. */
  isSolid({ x, y, z }: Vector3): boolean {
    const { terrain } = this.map;
    const [column, row] = [Math.floor(x / terrain.cellM), Math.floor(z / terrain.cellM)];
    const obstacle = this.patches.get(((row >> 5) << 16) | (column >> 5))?.obstacles[
      (row & 31) * CHUNK_CELLS + (column & 31)
    ];
    return y < groundAt(terrain, column, row) / 32 + SOLID_M[obstacle ?? Obstacle.NONE] + 0.25;
  }

  /** Whether something solid stands between two points. */
  hides(from: Vector3, to: Vector3): boolean {
    const [steps, point] = [Math.ceil(from.distanceTo(to) / this.map.terrain.cellM), from.clone()];
    for (let step = 1; step < steps; step++) if (this.isSolid(point.lerpVectors(from, to, step / steps))) return true;
    return false;
  }

  dispose(): void {
    dispose(this.root);
    this.picture.texture.dispose();
  }

  private *build(chunk: number[]): Generator<void> {
    const { terrain, waterM = -Infinity } = this.map;
    const [earth, scenery, blades, obstacles] = [
      new Shapes(),
      new Shapes(),
      new Shapes(),
      new Uint8Array(CHUNK_CELLS ** 2),
    ];
    let isWet = false;
    for (let cell = 0; cell < obstacles.length; cell++) {
      const [column, row] = [chunk[0] * CHUNK_CELLS + (cell & 31), chunk[1] * CHUNK_CELLS + (cell >> 5)];
      if (cell % CHUNK_CELLS === 0) yield;
      if (column >= terrain.cells[0] || row >= terrain.cells[1]) continue;
      const [height, isBare, roll] = [
        terrain.height(column, row),
        this.isIndoors || this.picture.covers(column, row),
        dice(row, column),
      ];
      isWet ||= height / 32 < waterM;
      layCell(terrain, column, row, earth, scenery);
      if (height === BLOCKED) obstacles[cell] = raiseObstacle(terrain, column, row, this.isIndoors, isBare, scenery);
      else if (!isBare && height / 32 > waterM && roll() < 0.6)
        tuft(blades, roll, [(column + roll()) * terrain.cellM, height / 32, (row + roll()) * terrain.cellM]);
    }
    const root = new Group().add(meshOf(earth.build(), groundMaterial));
    if (isWet)
      root.add(
        sheet(
          [...chunk, chunk[0] + 1, chunk[1] + 1].map((it) => it * CHUNK_CELLS * terrain.cellM),
          waterM,
          waterMaterial,
        ),
      );
    yield;
    root.add(meshOf(scenery.build(), sceneryMaterial, true));
    yield;
    const grass = meshOf(blades.build(), grassMaterial);
    this.patches.set((chunk[1] << 16) | chunk[0], { root: root.add(grass), grass, obstacles, chunk });
    this.root.add(root);
  }
}
