// What a session tells its listeners, besides the server's messages themselves.

import type { Close, Cue } from "./messages.js";
import type { Entity } from "./world/entity.js";

export interface Events {
  /** The player is in the world. It comes again after a resume. */
  joined: [me: Entity];
  /** The player has warped or been teleported. All that was in view has left it, and the map may be another. */
  arrived: [];
  enter: [entity: Entity];
  leave: [entity: Entity];
  /** An entity in view, or the player, has done something that has an animation. */
  cue: [entity: Entity, cue: Cue];
  /** The connection has dropped, and the view is empty. `joined` or `closed` follows. */
  interrupted: [close: Close];
  /** The session is over. */
  closed: [close: Close];
}

export type Emit = <Name extends keyof Events>(name: Name, ...details: Events[Name]) => void;
