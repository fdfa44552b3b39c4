// The renderer, the camera, the lights and the air.

import {
  DirectionalLight,
  Fog,
  HemisphereLight,
  NeutralToneMapping,
  PMREMGenerator,
  PerspectiveCamera,
  PointLight,
  Scene,
  Vector3,
  WebGLRenderer,
} from "three";

import { isSoftware } from "../graphics";
import { variables } from "../variables";
import { shared } from "./grain";
import { HAZE, TO_SUN, newSky } from "./sky";

/** Shadows fall this far around what the camera looks at. */
const SHADOW_REACH_M = 42;
const SHADOW_TEXELS = 2048;

export class Stage {
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera(50, 1, 0.2, 400);
  private readonly renderer: WebGLRenderer;
  private readonly sky = newSky();
  private readonly fog = new Fog(HAZE);
  private readonly sun = new DirectionalLight(0xffefd2);
  private readonly ambience = new HemisphereLight(0xfff4e0, 0x8a8a5a);
  private readonly lantern = new PointLight(0xffc98f, 13, 30, 1.1);
  private size = "";
  private fence: WebGLSync | null = null;

  /** It throws if the browser has no WebGL 2. */
  constructor(readonly canvas: HTMLCanvasElement) {
    this.renderer = new WebGLRenderer({ canvas, antialias: variables.antialias });
    this.renderer.toneMapping = NeutralToneMapping;
    this.renderer.shadowMap.enabled = true;
    const { shadow } = this.sun;
    Object.assign(shadow.camera, {
      left: -SHADOW_REACH_M,
      right: SHADOW_REACH_M,
      top: SHADOW_REACH_M,
      bottom: -SHADOW_REACH_M,
      far: 160,
    });
    Object.assign(shadow, { bias: -0.0004, radius: 1.6 }).mapSize.setScalar(SHADOW_TEXELS);
    this.scene.environment = new PMREMGenerator(this.renderer).fromScene(new Scene().add(newSky()), 0, 0.1, 10, {
      size: 32,
    }).texture;
    this.scene.fog = this.fog;
    this.scene.add(this.sky, this.sun, this.sun.target, this.ambience, this.lantern);
  }

  /** Lights the surroundings of `focus`, by the sun or by a lantern. */
  light(focus: Vector3, isIndoors: boolean): void {
    [this.sky.visible, this.lantern.visible] = [!isIndoors, isIndoors];
    [this.sun.intensity, this.ambience.intensity, this.scene.environmentIntensity] = isIndoors
      ? [0.3, 0.35, 0.3]
      : [2.7, 0.55, 0.55];
    this.sun.castShadow = variables.shadows && !isIndoors;
    this.fog.color.set(isIndoors ? 0x07060b : HAZE);
    [this.fog.near, this.fog.far] = isIndoors ? [8, 42] : [0.3 * variables.view, variables.view];
    this.renderer.setClearColor(this.fog.color);
    this.lantern.position.copy(focus).y += 4.2;
    // The shadows move by whole texels, or their edges would crawl.
    const { quaternion } = this.sun.shadow.camera;
    const texel = (2 * SHADOW_REACH_M) / SHADOW_TEXELS;
    const seen = this.sun.target.position.copy(focus).applyQuaternion(quaternion.clone().invert());
    seen.divideScalar(texel).round().multiplyScalar(texel).applyQuaternion(quaternion);
    this.sun.position.copy(seen).addScaledVector(TO_SUN, 80);
  }

  draw(nowMs: number): void {
    const size = [
      innerWidth,
      innerHeight,
      Math.min(devicePixelRatio, 2) * variables.resolution,
      variables.fov,
      variables.view,
    ];
    if (`${size}` !== this.size) {
      this.size = `${size}`;
      this.renderer.setDrawingBufferSize(size[0], size[1], size[2]);
      Object.assign(this.camera, {
        aspect: size[0] / size[1],
        fov: variables.fov,
        far: variables.view + 20,
      }).updateProjectionMatrix();
    }
    shared.seconds.value = (nowMs / 1000) % 36_000;
    this.renderer.render(this.scene, this.camera);
    if (isSoftware) {
      this.gl.deleteSync(this.fence);
      this.fence = this.gl.fenceSync(this.gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    }
  }

  /** Without a graphics card, frames that queue up would freeze the whole page. */
  get isReady(): boolean {
    return !this.fence || this.gl.getSyncParameter(this.fence, this.gl.SYNC_STATUS) !== this.gl.UNSIGNALED;
  }

  private get gl(): WebGL2RenderingContext {
    return this.renderer.getContext() as WebGL2RenderingContext;
  }
}
