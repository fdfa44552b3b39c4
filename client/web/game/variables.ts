// The settings that the console changes. They are saved in the browser.

import { isSoftware } from "./graphics";
import { recall, remember } from "./storage";

type Spec<T> = [usual: T, meaning: string, min?: number, max?: number];

export const SPECS = {
  antialias: [!isSoftware, "smooth edges, after a reload"] as Spec<boolean>,
  fov: [50, "the field of view, in degrees", 30, 100] as Spec<number>,
  fps: [240, "the most frames that are drawn in a second", 1, 240] as Spec<number>,
  grass: [!isSoftware, "blades and flowers"] as Spec<boolean>,
  language: ["", "that of the world's texts, such as de, after a reload"] as Spec<string>,
  overlay: [false, "ping, bandwidth and shard borders"] as Spec<boolean>,
  plates: [true, "name plates"] as Spec<boolean>,
  resolution: [isSoftware ? 0.5 : 1, "the share of the screen's pixels that is drawn", 0.1, 2] as Spec<number>,
  sensitivity: [1, "how fast the mouse turns the camera", 0.1, 5] as Spec<number>,
  shadows: [!isSoftware, "the sun's shadows"] as Spec<boolean>,
  view: [isSoftware ? 60 : 130, "how far the land is drawn, in metres", 30, 160] as Spec<number>,
};

type Variables = { [Name in keyof typeof SPECS]: (typeof SPECS)[Name][0] };

const SWITCH = new Map(Object.entries({ on: true, true: true, 1: true, off: false, false: false, 0: false }));

export const variables = Object.fromEntries(Object.entries(SPECS).map(([name, [usual]]) => [name, usual])) as Variables;

export const isVariable = (name: string): name is keyof Variables => Object.hasOwn(SPECS, name);

/** Returns what is wrong, if anything. Without a text it goes back to the usual value. */
export function setVariable(name: string, text?: string): string | undefined {
  if (!isVariable(name)) return `There is no variable "${name}". "set" lists them.`;
  const [usual, , min = 0, max = 0] = SPECS[name];
  let value: unknown = text ?? usual;
  if (text !== undefined && typeof usual === "boolean") {
    value = SWITCH.get(text.toLowerCase());
    if (value === undefined) return `${name} cannot be "${text}". Use on or off.`;
  } else if (text !== undefined && typeof usual === "number") {
    value = Number(text);
    if (!(Number(text) >= min && Number(text) <= max)) return `${name} cannot be "${text}". Use ${min} to ${max}.`;
  } else if (text !== undefined && !/^[\w-]{1,35}$/.test(text)) {
    return `${name} cannot be "${text}". Use a tag such as de or pt-BR.`;
  }
  Object.assign(variables, { [name]: value });
  remember("browser", `set.${name}`, text);
  return undefined;
}

for (const name of Object.keys(SPECS)) setVariable(name, recall("browser", `set.${name}`));
