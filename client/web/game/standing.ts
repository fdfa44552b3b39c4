// What another entity is to the player. The server decides; this only colours and chooses.

import { type Entity, type Session, Shelf, StatusBits } from "throng-client";

export const COLOURS = {
  hostile: "#ff6a5a",
  neutral: "#ffe27a",
  friendly: "#8ff09a",
  player: "#8fc8ff",
  party: "#c9a8ff",
  object: "#f0e6cf",
};

export type Standing = keyof typeof COLOURS;

export function standingOf(session: Session, other: Entity): Standing {
  const { me } = session;
  if (!me || other.status.flags & StatusBits.OBJECT) return "object";
  if (other.kind === 0 || other.status.flags & StatusBits.EXTRA) {
    const isFoe =
      me.bond === other.id ||
      other.status.team !== me.status.team ||
      (other.badge.guild && me.badge.enemies.includes(other.badge.guild));
    return isFoe ? "hostile" : other.badge.party && other.badge.party === me.badge.party ? "party" : "player";
  }
  const [own, theirs] = [me, other].map(({ status }) => session.template(Shelf.FACTIONS, status.faction));
  const eitherNames = (list: string) =>
    [
      [own, theirs],
      [theirs, own],
    ].some(([one, two]) => (one?.details[list] as string[] | undefined)?.includes(two?.id ?? ""));
  return eitherNames("enemies")
    ? "hostile"
    : (own && own === theirs) || eitherNames("friends")
      ? "friendly"
      : "neutral";
}

export function distanceM({ pose: one }: Entity, { pose: other }: Entity): number {
  return Math.hypot(one.x - other.x, one.y - other.y, one.z - other.z);
}
