//! Asks the server for the terrain around the player, and forgets what is left far behind.

use std::collections::BTreeMap;

use throng_codec::messages::{TerrainChunk, TerrainRequest};
use throng_codec::{Channel, DecodeError};
use throng_netio::Sender;

use crate::Map;

const CHECK_US: u64 = 250_000;

/// The server ignores requests beyond its rate limit, so an unanswered one is repeated.
const REPEAT_US: u64 = 4_000_000;

/// Keeps well within that limit.
const REQUESTS_PER_CHECK: usize = 32;

#[derive(Default)]
pub(crate) struct Fetcher {
    next_check_us: u64,
    requested_us: BTreeMap<[u16; 2], u64>,
}

impl Fetcher {
    pub fn take(&mut self, answer: &TerrainChunk<'_>, map: &mut Map) -> Result<(), DecodeError> {
        if answer.map_number != map.number {
            return Ok(());
        }
        // If the server is still loading the chunk, the next check asks again.
        self.requested_us.remove(&answer.chunk);
        let sound =
            answer.floors.is_empty() || map.terrain.insert_chunk(answer.chunk, answer.floors);
        if sound { Ok(()) } else { Err(DecodeError::OutOfRange) }
    }

    pub fn update(
        &mut self,
        now_us: u64,
        Map { number, terrain, .. }: &mut Map,
        position: [i32; 2],
        reach: i32,
        sender: &mut Sender<'_>,
    ) {
        if now_us < self.next_check_us {
            return;
        }
        self.next_check_us = now_us + CHECK_US;
        self.requested_us.retain(|_, requested_us| now_us < *requested_us + REPEAT_US);
        terrain.keep_near(position, 2 * reach);
        // The nearest come first, because the player cannot walk without them.
        let wanted = [0, reach / 4, reach]
            .into_iter()
            .flat_map(|reach| terrain.chunks_near(position, reach));
        let mut requests = 0;
        for chunk in wanted.filter(|&chunk| !terrain.has_chunk(chunk)) {
            if self.requested_us.contains_key(&chunk) {
                continue;
            } else if requests == REQUESTS_PER_CHECK
                || sender.message(Channel::Unordered, &TerrainRequest::new(*number, chunk)).is_err()
            {
                break;
            }
            self.requested_us.insert(chunk, now_us);
            requests += 1;
        }
    }
}
