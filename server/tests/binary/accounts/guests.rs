//! Accounts without a name.

use rustix::process::Signal;
use tempfile::tempdir;

use super::*;

#[test]
fn a_guest_comes_back_with_its_key_until_it_takes_a_name() {
    let folder = tempdir().unwrap();
    let server = start(&folder, "guests = true");
    let guest = server.portal().register_guest().unwrap();
    let (key, character) = (guest.guest_key().unwrap(), guest.create("Ada").unwrap());
    assert!(guest.is_guest() && guest.name().is_none());
    assert_ne!(server.portal().register_guest().unwrap().id(), guest.id());
    server.signal(Signal::KILL);

    let server = start(&folder, "guests = true");
    let portal = server.portal();
    assert_eq!(cause(portal.log_in_as_guest("guessed")), "bad_guest_key");
    let guest = portal.log_in_as_guest(&key).unwrap();
    guest.take_name("ada", PASSWORD).unwrap();
    assert!(!guest.is_guest());
    assert_eq!(cause(guest.take_name("eve", "without the old one")), "has_name");
    assert_eq!(cause(portal.log_in_as_guest(&key)), "bad_guest_key");
    assert_eq!(portal.log_in("ada", PASSWORD).unwrap().characters().unwrap(), [character]);
}

#[test]
fn there_are_no_guests_unless_the_operator_allows_them() {
    let folder = tempdir().unwrap();
    let server = start(&folder, "");
    assert!(!server.portal().realms().unwrap()[0].guests_allowed);
    assert_eq!(cause(server.portal().register_guest()), "guests_closed");
    assert_eq!(cause(server.portal().log_in_as_guest("any")), "guests_closed");
}
