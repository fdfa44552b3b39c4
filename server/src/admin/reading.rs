//! Reads the database on a connection of its own. That never waits for the realm, nor it for this.

use std::time::Duration;

use throng_realm::store::sql::{DatabaseError, Snapshot};
use tokio::sync::Semaphore;

use super::Admin;
use crate::http::Failure;

/// The connections that are open at once. Further requests wait for one.
static READERS: Semaphore = Semaphore::const_new(4);

/// How long a request takes at most, with that wait.
const PATIENCE: Duration = Duration::from_secs(20);

pub(super) async fn read<T>(
    admin: &Admin,
    work: impl AsyncFnOnce(&mut Snapshot) -> Result<T, DatabaseError>,
) -> Result<T, Failure> {
    let read = async {
        let _turn = READERS.acquire().await;
        let mut snapshot = Snapshot::open(admin.realm.database()).await?;
        let answer = work(&mut snapshot).await;
        snapshot.close().await;
        answer
    };
    let answer = tokio::time::timeout(PATIENCE, read).await;
    let answer = answer
        .map_err(|_| Failure::unavailable("the database has not answered in time; try again"))?;
    answer.map_err(|error| Failure::unavailable(error.to_string()))
}
