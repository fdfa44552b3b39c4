// Sparks, projectiles, and the marks on the ground.

import {
  Color,
  DoubleSide,
  Group,
  InstancedMesh,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  OctahedronGeometry,
  PlaneGeometry,
  RingGeometry,
  Vector3,
} from "three";
import { type Borders, UNITS_PER_METRE } from "throng-client";

/** Further ones are not shown. */
const MAX_SPARKS = 1024;

interface Spark {
  at: Vector3;
  velocity: Vector3;
  colour: Color;
  size: number;
  leftS: number;
  /** A projectile leaves these behind. */
  hasTrail?: boolean;
}

const glass = (opacity: number) =>
  new MeshBasicMaterial({ transparent: true, opacity, depthWrite: false, side: DoubleSide, toneMapped: false });
const matrix = new Matrix4();

export class Effects {
  readonly root = new Group();
  private sparks: Spark[] = [];
  private readonly mesh = new InstancedMesh(
    new OctahedronGeometry(),
    new MeshBasicMaterial({ toneMapped: false }),
    MAX_SPARKS,
  );
  private readonly ring = new Mesh(new RingGeometry(0.62, 0.74, 40).rotateX(-Math.PI / 2), glass(0.85));
  private readonly fences = new Group();
  private readonly fence = { geometry: new PlaneGeometry(), material: glass(0.25) };
  private borders?: Borders;

  constructor() {
    this.mesh.frustumCulled = false;
    this.mesh.setColorAt(0, new Color());
    this.fence.material.color.set(0x35d6ff);
    this.root.add(this.mesh, this.ring, this.fences);
  }

  burst(at: Vector3, colour: number, count: number, speed = 2.5): void {
    for (let made = 0; made < count; made++) {
      const velocity = new Vector3().randomDirection().multiplyScalar(speed);
      this.add({
        at: at.clone(),
        velocity: velocity.setY(Math.abs(velocity.y)),
        colour: new Color(colour),
        size: 0.09,
        leftS: 0.3 + 0.4 * Math.random(),
      });
    }
  }

  shoot(from: Vector3, to: Vector3, colour: number, speed: number): void {
    const way = to.clone().sub(from);
    this.add({
      at: from.clone(),
      leftS: way.length() / speed,
      velocity: way.setLength(speed),
      colour: new Color(colour),
      size: 0.2,
      hasTrail: true,
    });
  }

  /** Rings what the player has chosen, or nothing. */
  mark(at: Vector3 | undefined, colour: string, scale: number): void {
    this.ring.visible = Boolean(at);
    if (at) this.ring.position.copy(at).y += 0.06;
    this.ring.material.color.set(colour);
    this.ring.scale.setScalar(scale);
  }

  /** Stands a pane on the west and north side of each region. */
  fenceIn(borders: Borders | undefined): void {
    if (borders === this.borders) return;
    this.borders = borders;
    this.fences.clear();
    for (const { min, max } of borders?.regions ?? []) {
      const [west, north, east, south] = [...min, ...max].map((units) => units / UNITS_PER_METRE);
      const pane = (x: number, z: number, length: number, turn: number) => {
        const mesh = new Mesh(this.fence.geometry, this.fence.material).translateX(x).translateZ(z).rotateY(turn);
        mesh.scale.set(length, 12, 1);
        this.fences.add(mesh);
      };
      if (west > 0) pane(west, (north + south) / 2, south - north, Math.PI / 2);
      if (north > 0) pane((west + east) / 2, north, east - west, 0);
    }
  }

  update(elapsedS: number): void {
    this.sparks = this.sparks.filter((spark) => (spark.leftS -= elapsedS) > 0);
    for (const { at, colour, hasTrail } of this.sparks) if (hasTrail) this.burst(at, colour.getHex(), 2, 0.5);
    this.sparks.forEach(({ at, velocity, colour, size, leftS, hasTrail }, index) => {
      const scale = hasTrail ? size : size * Math.min(3 * leftS, 1);
      this.mesh.setMatrixAt(
        index,
        matrix.makeScale(scale, scale, scale).setPosition(at.addScaledVector(velocity, elapsedS)),
      );
      this.mesh.setColorAt(index, colour);
    });
    this.mesh.count = this.sparks.length;
    this.mesh.instanceMatrix.needsUpdate = this.mesh.instanceColor!.needsUpdate = true;
  }

  private add(spark: Spark): void {
    if (this.sparks.length < MAX_SPARKS) this.sparks.push(spark);
  }
}
