//! An account's characters.

use throng_codec::Wire;
use throng_core::realm::{Kept, State};
use throng_realm::{Character, Refusal, Request};

use crate::rig::{DAY_S, Rig, forge};

#[test]
fn of_all_who_ask_for_one_name_in_one_round_one_gets_it() {
    let mut rig = Rig::new(|_| {});
    let requests = ["Zoë", "ZOE\u{308}", "ｚｏë"].map(|name| Request::CreateCharacter {
        login: rig.log_in(name),
        name: name.into(),
        state: vec![],
    });
    let refusals: Vec<_> = rig.ask_all(requests).into_iter().map(Result::err).collect();
    assert_eq!(refusals, [None, Some(Refusal::NAME_TAKEN), Some(Refusal::NAME_TAKEN)]);
    assert_eq!(rig.gold("source:welcome"), -100);
}

#[test]
fn a_new_characters_state_is_stored_with_it_and_comes_back_in_lists() {
    let mut rig = Rig::new(|_| {});
    let login = rig.log_in("one");
    let state =
        State::new("town", Some([1, -2, 3]), [Kept::new("look", 1, &[7])][..].into()).to_bytes();
    let create = |name: &str, state: &[u8]| Request::CreateCharacter {
        login,
        name: name.into(),
        state: state.into(),
    };
    let commits = rig.realm.stats().commits;
    let answers =
        rig.ask_all([create("Ada", &state), create("Bo", &[]), create("Cy", &state[..3])]);
    assert_eq!((&answers[2], rig.realm.stats().commits), (&Err(Refusal::NOT_STORED), commits + 1));
    let listed: Vec<Character> = rig.ask(Request::ListCharacters(login)).unwrap();
    assert_eq!(listed.iter().map(|it| &it.state[..]).collect::<Vec<_>>(), [&state[..], &[]]);
    let deleted: Character = rig.ask(Request::DeleteCharacter { login, character: 1 }).unwrap();
    assert_eq!(deleted.state, state);
}

#[test]
fn a_rename_frees_the_old_name_at_once_and_may_change_only_the_case() {
    let mut rig = Rig::new(|_| {});
    let login = rig.log_in("one");
    let [ada, bo] = ["Ada", "Bo"].map(|name| rig.create(login, name).unwrap());
    let rename =
        |character, name: &str| Request::RenameCharacter { login, character, name: name.into() };
    let answers =
        rig.ask_all([rename(ada, "bo"), rename(bo, "Cy"), rename(ada, "bo"), rename(ada, "BO")]);
    assert_eq!(
        answers.into_iter().map(Result::err).collect::<Vec<_>>(),
        [Some(Refusal::NAME_TAKEN), None, None, None]
    );
    let listed: Vec<Character> = rig.ask(Request::ListCharacters(login)).unwrap();
    assert_eq!(listed.iter().map(|it| &it.name[..]).collect::<Vec<_>>(), ["BO", "Cy"]);
}

#[test]
fn a_deleted_character_keeps_its_name_and_holdings_for_the_grace_period_and_is_then_erased() {
    let mut rig = Rig::new(|rules| rules.max_characters = 1);
    let [login, other] = ["one", "two"].map(|id| rig.log_in(id));
    let character = rig.create(login, "Ada").unwrap();
    (0..2).for_each(|_| _ = rig.post(&vec![forge("character:1"); 200]).unwrap());
    let delete = Request::DeleteCharacter { login, character };
    rig.ask::<Character>(delete.clone()).unwrap();
    rig.wait(7 * DAY_S - 10);
    assert_eq!(
        rig.ask::<Character>(Request::SelectCharacter { login, character }),
        Err(Refusal::DELETED)
    );
    assert_eq!(rig.create(other, "ada"), Err(Refusal::NAME_TAKEN));
    assert_eq!(rig.create(login, "Bo"), Err(Refusal::TOO_MANY_CHARACTERS));
    rig.ask::<Character>(Request::RestoreCharacter { login, character }).unwrap();
    rig.wait(DAY_S);
    assert_eq!((rig.gold("character:1"), rig.holdings("character:1").items.len()), (100, 400));

    rig.ask::<Character>(delete.clone()).unwrap();
    rig.wait(7 * DAY_S);
    assert_eq!(rig.ask::<Character>(delete), Err(Refusal::NO_SUCH_CHARACTER));
    assert_eq!((rig.create(other, "ada"), rig.gold("sink:deletion")), (Ok(character + 1), 100));
}

#[test]
fn another_accounts_character_is_refused_like_one_that_does_not_exist() {
    let mut rig = Rig::new(|_| {});
    let [owner, login] = ["one", "two"].map(|id| rig.log_in(id));
    for character in [rig.create(owner, "Ada").unwrap(), 2, u64::MAX] {
        let answers = rig.ask_all([
            Request::SelectCharacter { login, character },
            Request::DeleteCharacter { login, character },
            Request::RestoreCharacter { login, character },
            Request::RenameCharacter { login, character, name: "Bo".into() },
        ]);
        assert_eq!(answers, vec![Err(Refusal::NO_SUCH_CHARACTER); 4]);
    }
}
