//! Sessions and what ends them.

use throng_realm::{Account, Ban, Proof, Realm, Refusal, Request, Rules, Who};

use crate::rig::Rig;

#[test]
fn a_second_login_ends_the_first() {
    let mut rig = Rig::new(|_| {});
    let [first, second] = [(); 2].map(|()| rig.log_in("ada"));
    assert_eq!(
        [first, second].map(|login| rig.create(login, "Ada")),
        [Err(Refusal::REPLACED), Ok(1)]
    );
}

#[test]
fn a_timed_ban_ends_by_itself_and_its_session_stays_ended() {
    let mut rig = Rig::new(|_| {});
    let login = rig.log_in("ada");
    let ban = Ban { until_s: Some(rig.now_s + 60), reason: "spam".into() };
    rig.ask::<Account>(Request::SetBan(Who::External("ada".into()), Some(ban))).unwrap();
    rig.wait(59);
    assert_eq!(
        rig.ask::<Account>(Request::LogIn(Proof::External("ada".into()))),
        Err(Refusal::BANNED)
    );
    rig.wait(1);
    assert_eq!(rig.create(login, "Ada"), Err(Refusal::REPLACED));
    assert_eq!(rig.log_in("ada").account, login.account);
}

#[test]
fn a_proof_of_a_password_that_has_changed_since_is_worth_nothing() {
    let mut rig = Rig::new(|_| {});
    let account: Account =
        rig.ask(Request::Register { name: "Ada".into(), credential: vec![1] }).unwrap();
    let answers = rig.ask_all([
        Request::ResetCredential(Who::Name("ADA".into())),
        Request::LogIn(Proof::Password { account: account.login.account, credential: vec![1] }),
    ]);
    assert_eq!(answers[1], Err(Refusal::REPLACED));
}

#[test]
fn after_a_restore_the_session_of_a_lost_account_does_not_open_the_next_one_with_its_id() {
    let mut rig = Rig::new(|_| {});
    let backup = rig.store.clone();
    let lost = rig.log_in("ada");
    (rig.store, rig.realm) = (backup, Realm::new(Rules::default(), 0x5eed));
    assert_eq!(rig.log_in("bo").account, lost.account);
    assert_eq!(rig.create(lost, "Ada"), Err(Refusal::REPLACED));
}
