// JSON requests to the player address.

/** Longer than the server waits for its database in any route. */
const PATIENCE_MS = 30_000;

/** A login route has failed. The message names the cause and the cure. */
export class LoginError extends Error {
  override name = "LoginError";

  /** `code` is the server's `error`, or `unreachable`, `http` for another's answer, or `impostor`. */
  constructor(
    readonly code: string,
    message: string,
    readonly status = 0,
    readonly retryAfterS = 0,
    readonly ban?: { untilS: number | null; reason: string },
  ) {
    super(message);
  }

  /** Whether it is the server's own no, which trying again will not change. */
  get isFinal(): boolean {
    return this.status >= 400 && this.status < 500 && ![408, 429].includes(this.status) && this.code !== "http";
  }
}

/** The keys of `appearance` are the world's own ids. */
function inCamelCase(json: unknown): unknown {
  if (Array.isArray(json)) return json.map(inCamelCase);
  if (!json || typeof json !== "object") return json;
  const camel = (name: string) => name.replace(/_(\w)/g, (_, letter) => letter.toUpperCase());
  const entries = Object.entries(json).map(([name, it]) => [camel(name), name === "appearance" ? it : inCamelCase(it)]);
  return Object.fromEntries(entries);
}

export async function call<T>(
  base: string,
  method: string,
  route: string,
  body?: object,
  session?: string,
): Promise<T> {
  const headers = {
    ...(body && { "content-type": "application/json" }),
    ...(session && { authorization: `Bearer ${session}` }),
  };
  const options = { method, headers, body: body && JSON.stringify(body), signal: AbortSignal.timeout(PATIENCE_MS) };
  const response = await fetch(`${base}/api/v1${route}`, options).catch(() => {
    throw new LoginError("unreachable", "the server cannot be reached; check the network, or try later");
  });
  const answer = await response.json().then(inCamelCase, () => undefined);
  if (response.ok && answer) return answer as T;
  const {
    error = "http",
    message = `the login address answered ${response.status}; check it, or try later`,
    ban,
  } = (answer ?? {}) as { error?: string; message?: string; ban?: LoginError["ban"] };
  throw new LoginError(error, message, response.status, Number(response.headers.get("retry-after")) || 0, ban);
}
