// An account's characters, and the making of a new one.

import { useState } from "preact/hooks";
import type { Account, CharacterSummary, Choice, Creation, NewCharacter } from "throng-client";

import { sentence } from "../journal";
import { characterGuise } from "../models/guises";
import { remember } from "../storage";
import { type Attempt, Credentials, type Props as LobbyProps, strong } from "./lobby";
import { Act, Form, useOpening } from "./parts";

interface Props extends Omit<LobbyProps, "portal"> {
  account: Account;
  creation: Creation;
  attempt: Attempt;
  admit(account?: Account): void;
}

export function Roster(props: Props) {
  const { account, creation, showcase, attempt, enter, admit } = props;
  const [characters, setCharacters] = useState<CharacterSummary[]>();
  const [place, setPlace] = useState(0);
  const [isMaking, setMaking] = useState(false);
  const change = (step?: () => Promise<unknown>) =>
    attempt("One moment…", async () => {
      await step?.();
      setCharacters(await account.characters());
    });
  const play = async (character: bigint) => {
    await enter(account, character, creation);
    remember("tab", "character", String(character));
  };
  const logOut = () => attempt("Leaving…", () => account.logOut().finally(admit));
  useOpening(change);
  // Without a key, this button would turn into the next one while it is being clicked.
  if (!characters)
    return (
      <Act key="waiting" on={logOut}>
        Log out
      </Act>
    );
  if (isMaking || characters.length === 0) {
    const make = (character: NewCharacter) =>
      attempt("Entering…", async () => {
        const made = await account.create(character);
        setCharacters([...characters, made]);
        setPlace(characters.length);
        setMaking(false);
        await play(made.id);
      });
    return <Maker {...props} make={make} back={characters.length > 0 ? () => setMaking(false) : logOut} />;
  }
  const chosen = characters[place] ?? characters[0];
  const nameIn = (choices: Choice[], id: string | null) => choices.find((it) => it.id === id)?.name ?? "";
  const keep = (field: (name: string) => string) =>
    change(() => account.takeName(field("account"), strong(field("password"))).then(() => admit(account)));
  showcase.guise = characterGuise(chosen.race ?? "", chosen.class ?? "", chosen.appearance);
  return (
    <>
      <div class="choices realms">
        {characters.map((it, index) => (
          <button aria-pressed={it === chosen} onClick={() => setPlace(index)}>
            <span class="grow">{it.name}</span>
            <small>
              {it.eraseAtS
                ? "deleted"
                : `Level ${it.level} ${nameIn(creation.races, it.race)} ${nameIn(creation.classes, it.class)}`}
            </small>
          </button>
        ))}
      </div>
      {chosen.eraseAtS ? (
        <Act main on={() => change(() => account.restore(chosen.id))}>
          Restore
        </Act>
      ) : (
        <Act main on={() => attempt("Entering…", () => play(chosen.id))}>
          Enter the world
        </Act>
      )}
      <div class="row">
        <Act on={() => setMaking(true)}>New character</Act>
        <Act
          off={Boolean(chosen.eraseAtS)}
          on={() => confirm(`Delete ${chosen.name}?`) && change(() => account.delete(chosen.id))}
        >
          Delete
        </Act>
        <Act on={logOut}>Log out</Act>
      </div>
      {account.profile.isGuest && (
        <Form submit={keep}>
          <h3>Keep your characters</h3>
          <p class="dim">A guest is known only to this browser.</p>
          <Credentials isNew />
          <button>Make an account</button>
        </Form>
      )}
    </>
  );
}

function Maker({
  account,
  creation,
  showcase,
  make,
  back,
}: Props & { make(character: NewCharacter): void; back(): void }) {
  const [wishes, setWishes] = useState<Record<string, string>>({});
  const [appearance, setAppearance] = useState<Record<string, string>>({});
  const among = <T extends Choice>(choices: T[], wish: string): T | undefined =>
    choices.find(({ id }) => id === wishes[wish]) ?? choices[0];
  // Until one is chosen, it is the last of those that have the most classes.
  const race = among(
    creation.races.toSorted((one, other) => one.classes.length - other.classes.length).reverse(),
    "race",
  );
  const classes = creation.classes.filter(({ id }) => race?.classes.includes(id) ?? true);
  const [calling, start] = [among(classes, "class"), among(race?.starts ?? [], "start")];
  const looks = Object.fromEntries(creation.features.map(({ id, options }) => [id, appearance[id] ?? options[0]]));
  showcase.guise = characterGuise(race?.id ?? "", calling?.id ?? "", looks);
  const choose = (wish: string, choices: Choice[], chosen?: Choice) => (
    <div>
      <div class="choices">
        {choices.map((it) => (
          <button type="button" aria-pressed={it === chosen} onClick={() => setWishes({ ...wishes, [wish]: it.id })}>
            {it.icon && <img src={account.portal.assetUrl(it.icon)} alt="" />}
            {it.name}
          </button>
        ))}
      </div>
      {chosen?.description && <p class="prose">{chosen.description}</p>}
    </div>
  );
  return (
    <Form
      submit={(field) =>
        make({ name: field("name"), race: race?.id, class: calling?.id, start: start?.id, appearance: looks })
      }
    >
      {choose("race", creation.races, race)}
      {choose("class", classes, calling)}
      <div class="features">
        {creation.features.map(({ id, name, options }) => (
          <label>
            <small>{name}</small>
            <select
              value={looks[id]}
              onChange={({ currentTarget }) => setAppearance({ ...appearance, [id]: currentTarget.value })}
            >
              {options.map((option) => (
                <option value={option}>{sentence(option)}</option>
              ))}
            </select>
          </label>
        ))}
      </div>
      {race && race.starts.length > 1 && choose("start", race.starts, start)}
      <input name="name" placeholder="Character name" aria-label="Character name" autocomplete="off" required />
      <button class="main">Enter the world</button>
      <Act on={back}>Back</Act>
    </Form>
  );
}
