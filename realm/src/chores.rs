//! Works off the rows whose time has come.

use crate::deal::Deal;
use crate::desk::{Decided, Desk, Stop, gather};
use crate::limits::EXPIRIES_PER_ROUND;
use crate::rows::Row;

/// Each says whether there may be more to do.
impl Desk {
    /// A row that is refused stays as it is for the next try, and holds up no other.
    pub fn work_off<R: Row>(
        &mut self,
        column: usize,
        limit: usize,
        work: impl Fn(&mut Desk, R) -> Decided<()>,
    ) -> Decided<bool> {
        let done = gather(self.due(column, limit)?.into_iter().map(|row| {
            let mark = self.mark();
            match work(self, row) {
                Err(Stop::Refused(_)) => {
                    self.undo_to(mark);
                    self.settlements_refused += 1;
                    Ok(false)
                }
                result => result.map(|()| true),
            }
        }))?;
        Ok(done.into_iter().filter(|&is_done| is_done).count() == limit)
    }

    /// Each row is a deal of its own.
    pub fn settle<R: Row>(
        &mut self,
        column: usize,
        limit: usize,
        reason: &str,
        work: impl Fn(&mut Deal<'_>, R) -> Decided<()>,
    ) -> Decided<bool> {
        self.work_off(column, limit, |desk, row| Deal::run(desk, reason, |deal| work(deal, row)))
    }

    pub fn sweep<R: Row>(&mut self, column: usize) -> Decided<bool> {
        self.work_off(column, EXPIRIES_PER_ROUND, |desk, row: R| {
            desk.remove(row);
            Ok(())
        })
    }
}
