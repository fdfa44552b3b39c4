// The dome around everything: haze, clouds, the sun and far mountains.

import { BackSide, Color, Mesh, ShaderMaterial, SphereGeometry, Vector3 } from "three";

import { shared } from "./grain";

export const TO_SUN = new Vector3(-0.55, 0.62, 0.56).normalize();
export const HAZE = new Color(0xc4dbe8);

const material = new ShaderMaterial({
  uniforms: { ...shared, haze: { value: HAZE }, toSun: { value: TO_SUN } },
  side: BackSide,
  depthWrite: false,
  toneMapped: false,
  vertexShader: `
    varying vec3 ray;
    void main() {
      ray = position;
      gl_Position = (projectionMatrix * vec4(mat3(viewMatrix) * position, 1.)).xyww;
    }`,
  fragmentShader: `
    uniform sampler2D grain; uniform float seconds; uniform vec3 haze, toSun; varying vec3 ray;
    void main() {
      vec3 way = normalize(ray);
      vec3 colour = mix(haze, vec3(.1, .3, .78), pow(max(way.y, 0.), .6));
      float sun = max(dot(way, toSun), 0.);
      colour += vec3(1., .8, .5) * (.3 * pow(sun, 12.) + 4. * pow(sun, 1200.));
      float cloud = texture2D(grain, way.xz / (abs(way.y) + .25) * .16 + .002 * seconds).r;
      colour = mix(colour, vec3(1.05 - .5 * max(cloud - .7, 0.)), smoothstep(.55, .85, cloud) * smoothstep(.03, .25, way.y));
      for (float range = 0.; range < 2.; range++) {
        vec2 crags = textureLod(grain, normalize(way.xz) * (.62 + .2 * range) + .4 * range, 0.).rg;
        float ridge = (.03 + .16 * crags.r + .012 * crags.g) * (1. - .42 * range);
        vec3 rock = mix(haze, mix(vec3(.33, .47, .66), vec3(.2, .36, .44), range), smoothstep(0., .11, way.y));
        colour = mix(colour, rock, smoothstep(.0015, 0., way.y - ridge));
      }
      gl_FragColor = vec4(colour, 1.);
      #include <colorspace_fragment>
    }`,
});

export const newSky = (): Mesh =>
  Object.assign(new Mesh(new SphereGeometry(1, 16, 12), material), { frustumCulled: false, renderOrder: 1 });
