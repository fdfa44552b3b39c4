//! Drives a lap of the example game Rally, and asks for its record. The account and the character
//! are made if they do not exist.
//!
//! With that game's server running, and the password on standard input:
//!
//! ```sh
//! echo "correct horse" | cargo run --release --example race -- http://127.0.0.1:8080 Ada
//! ```

use std::error::Error;
use std::time::Duration;

use throng_client::game::Aim;
use throng_client::login::Portal;
use throng_client::wire::{Envelope, Message, wire_structs};
use throng_client::{Client, Event, Input, Options};

/// The racing line of the oval, in metres.
const CORNERS: [[f32; 2]; 4] = [[36.0, 4.0], [36.0, 20.0], [4.0, 20.0], [4.0, 4.0]];

wire_structs! {
    struct AskForRecord = 1025 {}

    struct Record = 1026 {
        lap_ms: Option<u32>,
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, url, name] = &Vec::from_iter(std::env::args())[..] else {
        return Err("give URL NAME".into());
    };
    let password =
        std::io::stdin().lines().next().ok_or("give the password on standard input")??;
    let portal = Portal::new(url)?;
    let account = portal.log_in(name, &password).or_else(|_| portal.register(name, &password))?;
    let character = account.characters()?.pop().map_or_else(|| account.create(name), Ok)?;
    let mut client = Client::play(&account, character.id, Options::default())?;
    let mut corner = 0;

    loop {
        let input = client.me().map_or(Input::default(), |me| {
            let [east, south] = [0, 1].map(|axis| CORNERS[corner][axis] - me.position[axis]);
            if east.hypot(south) < 1.5 {
                corner = (corner + 1) % CORNERS.len();
            }
            Input::walking(south.atan2(east))
        });
        client.update(input);
        while let Some(event) = client.next_event() {
            match event {
                Event::Joined(_) => client.cast("turbo", Aim::None)?,
                Event::Speech { text, .. } => println!("{text}"),
                Event::Holdings(_) => _ = client.request(None, &AskForRecord::new())?,
                Event::Message(_, tag @ Record::TAG, body) => {
                    let record: Record = Envelope { tag, body: &body }.decode()?;
                    let held = &client.character().ok_or("no character")?.holdings;
                    let [tokens, trophies] = ["tokens", "trophies"].map(|it| held.balance(it));
                    let best_ms = record.lap_ms.unwrap_or_default();
                    println!("record: {best_ms} ms, tokens: {tokens}, trophies: {trophies}");
                    return Ok(());
                }
                Event::Closed(close) => return Err(close.to_string().into()),
                _ => {}
            }
        }
        std::thread::sleep(Duration::from_millis(7));
    }
}
