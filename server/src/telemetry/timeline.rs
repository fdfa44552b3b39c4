//! What has happened to the server lately, for dashboards. Diagnosis never reads it.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::node::unix_s;

const KEPT: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = MomentKind)]
pub(crate) enum Kind {
    Server,
    Fault,
    Deploy,
    Alert,
    Recovery,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub(crate) struct Moment {
    pub at_s: u64,
    pub kind: Kind,
    pub text: String,
}

#[derive(Default)]
pub(crate) struct Timeline(VecDeque<Moment>);

impl Timeline {
    pub fn add(&mut self, kind: Kind, text: String) {
        self.0.truncate(KEPT - 1);
        self.0.push_front(Moment { at_s: unix_s(), kind, text });
    }

    /// Newest first.
    pub fn moments(&self) -> Vec<Moment> {
        self.0.iter().cloned().collect()
    }
}
