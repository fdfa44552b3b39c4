// What outlasts a reload. A browser may forbid that, and the game then only forgets.

type Scope = "tab" | "browser";

const storeOf = (scope: Scope) => (scope === "tab" ? sessionStorage : localStorage);
/** Each realm of a cluster has accounts of its own. Settings are the same for all. */
const realm = /\/realms\/\d+/.exec(location.pathname)?.[0] ?? "";
const keyOf = (name: string) => `throng${name.startsWith("set.") ? "" : realm}.${name}`;

export function recall(scope: Scope, name: string): string | undefined {
  try {
    return storeOf(scope).getItem(keyOf(name)) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Without a value it forgets. */
export function remember(scope: Scope, name: string, value?: string): void {
  try {
    if (value === undefined) storeOf(scope).removeItem(keyOf(name));
    else storeOf(scope).setItem(keyOf(name), value);
  } catch {
    // It lasts until the reload.
  }
}
