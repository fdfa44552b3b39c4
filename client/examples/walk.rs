//! Walks in a circle for ten seconds and reports what it meets.
//!
//! With a server running:
//!
//! ```sh
//! cargo build --release --example walk
//! cargo run --release -- token | target/release/examples/walk
//! ```

use std::error::Error;
use std::time::{Duration, Instant};

use throng_client::{Client, ConnectToken, Event, Input, Options};

fn main() -> Result<(), Box<dyn Error>> {
    let token =
        ConnectToken::from_bytes(&hex::decode(std::io::read_to_string(std::io::stdin())?.trim())?)?;
    let mut client = Client::connect(token, Options::default())?;
    let start = Instant::now();

    while start.elapsed() < Duration::from_secs(10) {
        client.update(Input::walking(start.elapsed().as_secs_f32() / 2.0));
        while let Some(event) = client.next_event() {
            match event {
                Event::Queued(place) => println!("waiting in place {place}"),
                Event::Arrived => {
                    println!("arrived on {:?}", client.map().map_or("", |map| &map.name))
                }
                Event::Joined(me) => println!("joined as {me:?}"),
                Event::Enter(id) => client.request_name(id)?,
                Event::Name(id, name) => {
                    if let Some(entity) = client.entity(id) {
                        println!("met {name:?} at {:.1?}", entity.pose().position);
                    }
                }
                Event::Leave(id) => println!("lost sight of {id:?}"),
                Event::Closed(close) => return Err(close.to_string().into()),
                _ => {}
            }
        }
        // A game draws `client.me()` and each of `client.entities()` here.
        std::thread::sleep(Duration::from_millis(7));
    }

    let me = client.me().ok_or("never joined")?;
    println!("ended at {:.1?} after {} corrections", me.position, client.stats().corrections);
    Ok(())
}
