// What outlasts a reload. A browser may forbid that, and the game then only forgets.

type Scope = "tab" | "browser";

const storeOf = (scope: Scope) => (scope === "tab" ? sessionStorage : localStorage);

export function recall(scope: Scope, name: string): string | undefined {
  try {
    return storeOf(scope).getItem(`throng.${name}`) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Without a value it forgets. */
export function remember(scope: Scope, name: string, value?: string): void {
  try {
    if (value === undefined) storeOf(scope).removeItem(`throng.${name}`);
    else storeOf(scope).setItem(`throng.${name}`, value);
  } catch {
    // It lasts until the reload.
  }
}
