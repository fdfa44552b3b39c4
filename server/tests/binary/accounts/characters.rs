//! The realm list, and an account's characters.

use tempfile::tempdir;
use throng_client::login::Refusal;

use super::*;
use crate::rig::eventually;

#[test]
fn characters_are_made_renamed_deleted_and_restored_by_their_own_account() {
    let folder = tempdir().unwrap();
    let server = start(&folder, "max_characters = 2\ndeletion_grace_s = 5000");
    let (ada, eve) = (server.account("ada"), server.account("eve"));
    let (first, second) = (ada.create("Straße").unwrap(), ada.create("Kai").unwrap());
    assert_eq!(ada.create("Third").unwrap_err().refusal(), Some(Refusal::TOO_MANY_CHARACTERS));
    assert_eq!(cause(eve.create("STRASSE")), "name_taken");
    assert_eq!(cause(eve.create("K\u{430}i")), "name_scripts");
    for id in [first.id, 999] {
        let causes = [
            cause(eve.rename(id, "Mine")),
            cause(eve.delete(id)),
            cause(eve.restore(id)),
            cause(eve.select(id)),
        ];
        assert_eq!(causes, ["no_such_character"; 4]);
    }

    let renamed = ada.rename(first.id, "Ada").unwrap();
    let deleted = ada.delete(second.id).unwrap();
    assert!(renamed.name == "Ada" && deleted.erase_at_s >= Some(second.created_s + 5000));
    assert_eq!(ada.characters().unwrap(), [renamed, deleted]);
    assert_eq!(cause(ada.select(second.id)), "deleted");
    assert_eq!(ada.restore(second.id).unwrap(), second);
    assert_eq!(ada.select(second.id).unwrap().server(), server.address());
    assert!(eve.characters().unwrap().is_empty());
}

#[test]
fn the_realm_list_follows_players_and_the_queue() {
    let folder = tempdir().unwrap();
    let server = start(&folder, "realm_name = \"Elsewhere\"\nmax_players = 1");
    let portal = server.portal();
    let realm = || portal.realms().unwrap().remove(0);
    let empty = realm();
    assert_eq!(
        (&*empty.name, empty.players, empty.capacity, &*empty.load),
        ("Elsewhere", 0, 1, "low")
    );
    assert!(server.banner.contains(&format!("http://{}/", server.http_address())));

    let mut playing = play(&server.account("ada"), "Ada");
    let bob = server.account("bob");
    let mut waiting =
        Client::play(&bob, bob.create("Bob").unwrap().id, Options::default()).unwrap();
    eventually(|| {
        playing.update(Default::default());
        waiting.update(Default::default());
        let realm = realm();
        (realm.players, realm.queued, &*realm.load) == (1, 1, "full")
    });
}

#[test]
fn a_client_goes_on_to_the_address_that_answers() {
    let folder = tempdir().unwrap();
    let silent = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    // No other test takes a port on this address while it is free.
    let listen =
        std::net::UdpSocket::bind("127.0.0.71:0").unwrap().local_addr().unwrap().to_string();
    let named = format!("localhost:{}", silent.local_addr().unwrap().port());
    let flags = ["--listen", &listen, "--public-addr", &named, "--public-addr", &listen];
    let server = start_with(&folder, "public_addr = \"127.0.0.1:1\"", &flags);
    assert_eq!(server.token(1).servers(), [named, listen]);
    assert_answered(&mut play(&server.account("ada"), "Ada"));
    silent.set_nonblocking(true).unwrap();
    assert!(silent.recv(&mut [0; 2048]).is_ok());
}
