// Before the world: the realm, the way in, and the choice of a character.

import { useEffect, useState } from "preact/hooks";
import { type Account, type Creation, LoginError, type Portal, type Realm } from "throng-client";

import { sentence } from "../journal";
import type { Showcase } from "../scene/showcase";
import { recall, remember } from "../storage";
import { variables } from "../variables";
import { Act, Form } from "./parts";
import { Roster } from "./roster";

/** The server never sees a password, so only a client can ask for this. */
const LEAST_PASSWORD = 8;

export interface Props {
  portal: Portal;
  showcase: Showcase;
  enter(account: Account, character: bigint, creation: Creation): Promise<void>;
}

/** Runs a step while the lobby says so, and shows what goes wrong. */
export type Attempt = (doing: string, step: () => Promise<unknown>) => Promise<void>;

export function Lobby({ portal, showcase, enter }: Props) {
  const [[realms, creation], setWorld] = useState<[Realm[], Creation?]>([[]]);
  const [realm, setRealm] = useState<Realm>();
  const [account, setAccount] = useState<Account>();
  const [{ doing, problem }, setState] = useState<{ doing?: string; problem?: string }>({});
  const attempt: Attempt = async (doing, step) => {
    setState({ doing });
    await step().then(
      () => setState({}),
      (error: Error) =>
        setState({
          problem: sentence(error.message) + (error instanceof LoginError && error.ban ? `: ${error.ban.reason}` : ""),
        }),
    );
  };
  const admit = (account?: Account) => {
    remember("tab", "session", account?.session);
    if (!account) showcase.guise = undefined;
    setAccount(account);
  };
  // In a cluster each realm has a page of its own.
  const visit = (realm: Realm) => location.replace(`${portal.enterRealm(realm).url}/${location.search}`);
  const start = async () => {
    const [realms, creation] = await Promise.all([portal.realms(), portal.creation(variables.language)]);
    const own = realms.find((it) => location.pathname.endsWith(`${it.path}/`));
    if (!own && realms[0]) return visit(realms[0]);
    const [session, character] = [recall("tab", "session"), recall("tab", "character")];
    const account = session
      ? await portal.continueSession(session).catch((error) => (error.isFinal ? undefined : Promise.reject(error)))
      : undefined;
    admit(account);
    setWorld([realms, creation]);
    setRealm(own);
    if (account && character) await enter(account, BigInt(character), creation);
  };
  useEffect(() => void attempt("Connecting…", start), []);

  return (
    <main class="lobby frame">
      <h1>{realm?.name ?? "Throng"}</h1>
      <fieldset class="stack" disabled={Boolean(doing)}>
        {!account && (
          <div class="choices realms">
            {realms.map((it) => (
              <button aria-pressed={it === realm} onClick={() => it === realm || visit(it)}>
                <span class="grow">{it.name}</span>
                <small class={`load ${it.load}`}>
                  {["maintenance", "offline"].includes(it.load) ? it.load : `${it.players} playing`}
                </small>
              </button>
            ))}
          </div>
        )}
        {!creation && !doing && <Act on={() => attempt("Connecting…", start)}>Try again</Act>}
        {realm && !account && (
          <Gate portal={portal} realm={realm} way={(doing, way) => attempt(doing, async () => admit(await way()))} />
        )}
        {creation && account && <Roster {...{ account, creation, showcase, attempt, enter, admit }} />}
      </fieldset>
      <p class={problem ? "problem" : "dim"} role="status">
        {problem ?? doing}
      </p>
    </main>
  );
}

export function Credentials({ isNew }: { isNew?: boolean }) {
  return (
    <>
      <input name="account" placeholder="Account name" aria-label="Account name" autocomplete="username" required />
      <input
        name="password"
        type="password"
        placeholder="Password"
        aria-label="Password"
        autocomplete={isNew ? "new-password" : "current-password"}
        required
      />
    </>
  );
}

export function strong(password: string): string {
  if ([...password].length < LEAST_PASSWORD) throw new Error(`a password has ${LEAST_PASSWORD} letters or more`);
  return password;
}

function Gate({
  portal,
  realm,
  way,
}: {
  portal: Portal;
  realm: Realm;
  way(doing: string, way: () => Promise<Account>): void;
}) {
  const asGuest = async () => {
    const key = recall("browser", "guest");
    const known =
      key &&
      (await portal
        .logInAsGuest(key)
        .catch((error) => (error.code === "bad_guest_key" ? undefined : Promise.reject(error))));
    const account = known || (await portal.registerGuest());
    remember("browser", "guest", account.guestKey ?? key);
    return account;
  };
  const submit = (field: (name: string) => string) =>
    way("Sealing your password…", async () =>
      field("way") === "register"
        ? portal.register(field("account"), strong(field("password")))
        : portal.logIn(field("account"), field("password")),
    );
  return (
    <>
      {realm.guestsAllowed && (
        <Act main on={() => way("Entering…", asGuest)}>
          Play as a guest
        </Act>
      )}
      <h3>Your account</h3>
      <Form submit={submit}>
        <Credentials />
        <div class="row">
          <button class={realm.guestsAllowed ? "grow" : "grow main"}>Log in</button>
          {realm.registrationOpen && (
            <button class="grow" name="way" value="register">
              Register
            </button>
          )}
        </div>
      </Form>
    </>
  );
}
