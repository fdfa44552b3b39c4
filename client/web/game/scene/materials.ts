// three.js's PBR material, taught the finishes and the rig of `Shapes`, the ground and the water.

import {
  DataTexture,
  DoubleSide,
  type Material,
  MeshDepthMaterial,
  MeshStandardMaterial,
  type Texture,
  Vector2,
} from "three";

import { shared } from "./grain";

/** For each of three.js's shader chunks, the code that follows it. */
type Additions = Record<string, string>;

function extend<M extends Material>(material: M, vertex: Additions, fragment: Additions, uniforms = {}): M {
  const common = "uniform sampler2D grain; uniform float seconds; varying vec3 place;";
  const apply = (source: string, additions: Additions) =>
    Object.entries({ ...additions, common: common + (additions.common ?? "") }).reduce(
      (text, [chunk, code]) => text.replace(`#include <${chunk}>`, `$&\n${code}\n`),
      source,
    );
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, shared, uniforms);
    shader.vertexShader = apply(shader.vertexShader, {
      ...vertex,
      project_vertex: "place = (modelMatrix * vec4(transformed, 1.)).xyz;",
    });
    shader.fragmentShader = apply(shader.fragmentShader, fragment);
  };
  material.customProgramCacheKey = () => JSON.stringify([vertex, fragment]);
  return material;
}

const TRAITS = "attribute vec3 trait; varying float finish, flash;";

/** An instance has the angles of its four limbs, three colours and the bits of its options, and a flash. */
const RIG = {
  common: `${TRAITS} attribute vec4 rig, limbs, dress; attribute float hurt;`,
  begin_vertex: `
    if (rig.w > 0.) {
      float angle = limbs[int(rig.w) - 1];
      transformed.yz = rig.yz + mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * (transformed.yz - rig.yz);
    }
    if ((int(trait.y) & ~int(dress.w)) != 0) transformed = vec3(0.);
    finish = trait.z;
    flash = hurt;`,
};

const FINISHES = {
  common: "varying float finish, flash; bool is(float kind) { return abs(finish - kind) < .5; }",
  color_fragment: `
    vec3 facing = abs(cross(dFdx(place), dFdy(place)));
    vec2 flat2 = facing.y > 4. * max(facing.x, facing.z) ? place.xz : vec2(facing.x > facing.z ? place.z : place.x, place.y);
    vec2 course = flat2 * (is(4.) ? vec2(3., 4.5) : vec2(1.5, 2.8));
    course.x += .5 * floor(course.y);
    float mottle = textureLod(grain, floor(course) * .137, 0.).g, wear = texture2D(grain, flat2 * .25).g;
    vec2 joint = smoothstep(vec2(0.), vec2(.05, is(4.) ? .5 : .1), .5 - abs(fract(course) - .5));
    float laid = mix((.55 + .45 * joint.x * joint.y) * (.7 + .6 * mottle), .9, saturate(length(fwidth(course))));
    if (finish > 2.5) diffuseColor.rgb *= laid * (.85 + .3 * wear);`,
  metalnessmap_fragment: `
    if (is(1.)) { metalnessFactor = .75; roughnessFactor = .38; }
    totalEmissiveRadiance = diffuseColor.rgb * (is(2.) ? 1.1 : 0.) + flash * vec3(.9, .25, .15);`,
};

const matte = () => new MeshStandardMaterial({ vertexColors: true, flatShading: true, roughness: 0.88 });

export const sceneryMaterial = extend(
  matte(),
  { common: TRAITS, begin_vertex: "finish = trait.z; flash = 0.;" },
  FINISHES,
);

export const crowdShadowMaterial = extend(new MeshDepthMaterial(), RIG, {});

export const crowdMaterial = extend(
  matte(),
  {
    ...RIG,
    color_vertex: `
      int tint = trait.x > 0. ? int(dress[int(trait.x) - 1]) : 0xffffff;
      vColor.rgb *= pow(vec3(tint >> 16, tint >> 8 & 255, tint & 255) / 255., vec3(2.2));`,
  },
  FINISHES,
);

/** Blades sway, and are lit like the ground that they grow from. */
export const grassMaterial = extend(
  Object.assign(matte(), { side: DoubleSide }),
  {
    begin_vertex:
      "transformed.x += .12 * fract(position.y + .001) * sin(1.7 * seconds + position.x * .6 + position.z * .4);",
  },
  { normal_fragment_maps: "normal = normalize(viewMatrix[1].xyz);" },
);

export const NO_PICTURE: Texture = Object.assign(new DataTexture(new Uint8Array(4), 1, 1), { needsUpdate: true });

export const ground = {
  picture: { value: NO_PICTURE },
  extent: { value: new Vector2(1, 1) },
  water: { value: -1e6 },
  paved: { value: 0 },
};

/** Grass under the map's picture, whose grey parts are cobbled. There is sand by the water. */
export const groundMaterial = extend(
  new MeshStandardMaterial({ flatShading: true, roughness: 0.95 }),
  {},
  {
    common: "uniform sampler2D picture; uniform vec2 extent; uniform float water, paved;",
    color_fragment: `
      vec4 broad = texture2D(grain, place.xz / 71.), fine = texture2D(grain, place.xz / 6.);
      vec3 earth = mix(vec3(.095, .225, .04), vec3(.25, .36, .065), saturate(broad.r + .5 * fine.r - .25)) * (.82 + .36 * fine.g);
      vec4 paint = texture2D(picture, (place.xz + (vec2(fine.r, broad.g) - .5) * 1.1) / extent);
      paint = mix(paint, vec4(.2, .19, .2, 1.), paved);
      float grey = 1. - smoothstep(.25, .45, 1. - min(paint.r, min(paint.g, paint.b)) / max(max(paint.r, paint.g), max(paint.b, .001)));
      float relief = mix(.8 + .25 * fine.g + .2 * fine.r, (.5 + .5 * fine.b) * (.75 + .4 * fine.a) * (.8 + .4 * broad.g), grey);
      earth = mix(earth, paint.rgb * relief, saturate(paint.a + (fine.g - .5) * 3. * paint.a * (1. - paint.a)));
      earth = mix(earth, vec3(.56, .46, .27) * (.85 + .3 * fine.g), smoothstep(.24, .14, place.y - water));
      diffuseColor.rgb = mix(earth, vec3(.01, .07, .12), smoothstep(0., 2.2, water - place.y));`,
  },
  ground,
);

export const waterMaterial = extend(
  new MeshStandardMaterial({ color: 0x1f7f9c, roughness: 0.12, transparent: true, opacity: 0.68, side: DoubleSide }),
  {},
  {
    normal_fragment_maps: `
      vec2 ripple = vec2(texture2D(grain, place.xz / 7. + .02 * seconds).r, texture2D(grain, place.zx / 5. - .025 * seconds).r) - .5;
      normal = normalize(mat3(viewMatrix) * vec3(.22 * ripple.x, 1., .22 * ripple.y));`,
  },
);
