//! Logs in, plays a character, and gives gold away. The account and the character are made if they
//! do not exist.
//!
//! With a server running, and the password on standard input:
//!
//! ```sh
//! echo "correct horse" | cargo run --release --example account -- http://127.0.0.1:8080 ada Ada
//! echo "battery staple" | cargo run --release --example account -- http://127.0.0.1:8080 bob Bob Ada 25
//! ```

use std::error::Error;
use std::time::Duration;

use throng_client::login::{Account, Portal, Refusal};
use throng_client::{Client, Event, Gift, Input, Options};

const USAGE: &str = "give URL ACCOUNT CHARACTER, and to give gold, RECEIVER AMOUNT";

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [url, account_name, character_name, rest @ ..] = &arguments[..] else {
        return Err(USAGE.into());
    };
    let mut gift = match rest {
        [] => None,
        [receiver, amount] => Some(Gift::to(receiver).currency("gold", amount.parse()?)),
        _ => return Err(USAGE.into()),
    };
    let password =
        std::io::stdin().lines().next().ok_or("give the password on standard input")??;

    let portal = Portal::new(url)?;
    let realm = portal.realms()?.into_iter().min_by_key(|realm| realm.queued).ok_or("no realm")?;
    println!("{:?} has {} players, and its load is {}", realm.name, realm.players, realm.load);
    let account = enter(&portal, account_name, &password)?;
    let character = match account.characters()?.into_iter().find(|it| it.name == *character_name) {
        Some(character) => character,
        None => account.create(character_name)?,
    };

    let mut options = Options::default();
    options.resume_s = 60;
    let mut client = Client::play(&account, character.id, options)?;
    while client.character().is_none() || gift.is_some() || client.open_requests().len() > 0 {
        client.update(Input::default());
        while let Some(event) = client.next_event() {
            match event {
                Event::Queued(place) => println!("waiting in place {place}"),
                Event::Outcome(_, outcome) => println!("given in transaction {}", outcome?),
                Event::Interrupted(close) => println!("{close}; resuming"),
                Event::Closed(close) => return Err(close.to_string().into()),
                _ => {}
            }
        }
        if let Some(gift) = gift.take_if(|_| client.character().is_some()) {
            client.give(&gift)?;
        }
        std::thread::sleep(Duration::from_millis(7));
    }
    if let Some(character) = client.character() {
        println!("{:?} has {} gold", character.name, character.holdings.balance("gold"));
    }
    Ok(())
}

/// A game asks which of the two the player wants: a failed login does not say whether the account exists.
fn enter(portal: &Portal, name: &str, password: &str) -> Result<Account, Box<dyn Error>> {
    match portal.log_in(name, password) {
        Err(wrong) if wrong.name() == Some("wrong_password") => {
            match portal.register(name, password) {
                Err(error) if error.refusal() == Some(Refusal::NAME_TAKEN) => {
                    Err(wrong.to_string().into())
                }
                registered => Ok(registered?),
            }
        }
        entered => Ok(entered?),
    }
}
