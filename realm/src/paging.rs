//! Pages of rows in the order of a column of bytes. Each value there is a *lane*, such as a
//! receiver, and then a *rank* within that. A client's cursor is the last rank that it has seen.

use throng_codec::Refusal;

use crate::desk::{Decided, Desk, require};
use crate::rows::Row;

/// No rank is longer.
const RANK_BYTES: usize = 16;

/// Rows in the order of their ranks, with none left out up to the horizon.
pub(crate) struct Stretch<R> {
    pub rows: Vec<(Vec<u8>, R)>,
    /// The rank after which there may be more.
    pub horizon: Option<Vec<u8>>,
}

impl<R: Row> Stretch<R> {
    /// Has at most `limit` rows read, from those of a lane that rank after the cursor.
    pub fn read(
        desk: &mut Desk,
        column: usize,
        lane: &[u8],
        after: &[u8],
        limit: usize,
    ) -> Decided<Self> {
        require(after.len() <= RANK_BYTES, Refusal::MALFORMED)?;
        let span = [lane, after, &[0]].concat()..[lane, &[u8::MAX; RANK_BYTES + 1]].concat();
        let Self { mut rows, mut horizon } = desk.within(column, span, limit)?;
        for value in rows.iter_mut().map(|(value, _)| value).chain(&mut horizon) {
            value.drain(..lane.len());
        }
        Ok(Self { rows, horizon })
    }

    /// Makes one of several lanes.
    pub fn merge(lanes: Vec<Self>) -> Self {
        let horizon = lanes.iter().filter_map(|lane| lane.horizon.clone()).min();
        let mut rows: Vec<_> = lanes.into_iter().flat_map(|lane| lane.rows).collect();
        rows.retain(|(rank, _)| horizon.as_ref().is_none_or(|horizon| rank <= horizon));
        rows.sort_unstable_by(|one, other| one.0.cmp(&other.0));
        Self { rows, horizon }
    }

    /// The first `size` rows, and the cursor for the rest. It is empty if there are none.
    pub fn page(mut self, size: usize) -> (Vec<R>, Vec<u8>) {
        if self.rows.len() > size {
            self.rows.truncate(size);
            self.horizon = self.rows.last().map(|(rank, _)| rank.clone());
        }
        (self.rows.into_iter().map(|(_, row)| row).collect(), self.horizon.unwrap_or_default())
    }
}
