//! A question to another node and its answer, of any size. Each call is a stream under an id of its
//! own, so what NATS loses is sent again, and what it repeats is not asked twice.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::time::Instant;

use rkyv::{Archive, Deserialize, Serialize};
use throng_realm::cluster::{Segment, Stream};
use tokio::sync::oneshot;

use super::limits::{CALL, OPEN_CALLS};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Archive, Serialize, Deserialize)]
pub(super) struct CallId {
    caller: u64,
    number: u64,
}

enum Stage {
    Asking(oneshot::Sender<Vec<u8>>),
    Listening,
    Working,
    /// It is over once all has been sent, and acknowledged.
    Done,
}

struct Call {
    peer: u64,
    stream: Stream,
    stage: Stage,
    begun: Instant,
}

pub(super) struct Calls {
    run: u64,
    epoch: Instant,
    begun: u64,
    open: HashMap<CallId, Call>,
    /// Those that may have something to send.
    stirred: BTreeSet<CallId>,
    ended: HashSet<CallId>,
    /// The same, oldest first.
    ends: VecDeque<(CallId, Instant)>,
}

impl Calls {
    pub fn new(run: u64) -> Self {
        let (open, stirred, ended, ends) = Default::default();
        Self { run, epoch: Instant::now(), begun: 0, open, stirred, ended, ends }
    }

    pub fn has_any(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn begin(&mut self, peer: u64, question: &[u8], reply: oneshot::Sender<Vec<u8>>) {
        if self.open.len() < OPEN_CALLS {
            self.begun += 1;
            let id = CallId { caller: self.run, number: self.begun };
            let mut call = Call::new(peer, Stage::Asking(reply));
            call.stream.send(question);
            self.open.insert(id, call);
            self.stirred.insert(id);
        }
    }

    /// Returns a question once it is whole.
    pub fn receive(&mut self, id: CallId, segment: &Segment) -> Option<Vec<u8>> {
        let is_new = id.caller != self.run && segment.is_first() && !self.ended.contains(&id);
        if is_new && self.open.len() < OPEN_CALLS {
            self.open.entry(id).or_insert_with(|| Call::new(id.caller, Stage::Listening));
        }
        let (now_us, call) = (self.now_us(), self.open.get_mut(&id)?);
        self.stirred.insert(id);
        call.stream.receive(now_us, segment);
        let message = call.stream.take()?;
        if let Stage::Asking(reply) = std::mem::replace(&mut call.stage, Stage::Working) {
            call.stage = Stage::Done;
            // Whoever asked may have given up.
            return reply.send(message).ok().and(None);
        }
        Some(message)
    }

    pub fn answer(&mut self, id: CallId, answer: &[u8]) {
        if let Some(call) = self.open.get_mut(&id) {
            call.stream.send(answer);
            call.stage = Stage::Done;
            self.stirred.insert(id);
        }
    }

    /// Has the next poll look at all of them.
    pub fn stir(&mut self) {
        self.stirred.extend(self.open.keys());
    }

    /// Segments of up to `most` bytes, each with the run that it is for.
    pub fn poll(&mut self, most: usize) -> Vec<(u64, CallId, Segment)> {
        let (now_us, mut segments) = (self.now_us(), Vec::new());
        for id in std::mem::take(&mut self.stirred) {
            let Some(Call { peer, stream, stage, .. }) = self.open.get_mut(&id) else { continue };
            let is_over = matches!(stage, Stage::Done) && stream.backlog() == 0;
            // The last acknowledgement has nothing to wait for.
            let now_us = now_us + if is_over { CALL.as_micros() as u64 } else { 0 };
            segments
                .extend(std::iter::from_fn(|| stream.poll(now_us, most)).map(|it| (*peer, id, it)));
            if is_over {
                self.end(id);
            }
        }
        segments
    }

    /// Ends the calls that nobody waits for. `hears` says whether a run is still there.
    pub fn tidy(&mut self, hears: impl Fn(u64) -> bool) {
        let is_void = |call: &Call| match &call.stage {
            Stage::Asking(reply) if reply.is_closed() => true,
            // One that has only just started may call before it is heard.
            _ => {
                call.begun.elapsed() > if hears(call.peer) { CALL } else { super::limits::SILENCE }
            }
        };
        let void = Vec::from_iter(self.open.iter().filter(|it| is_void(it.1)).map(|it| *it.0));
        void.into_iter().for_each(|id| self.end(id));
        while let Some((id, _)) = self.ends.pop_front_if(|it| it.1.elapsed() > CALL) {
            self.ended.remove(&id);
        }
    }

    fn end(&mut self, id: CallId) {
        self.open.remove(&id);
        if id.caller != self.run && self.ended.insert(id) {
            self.ends.push_back((id, Instant::now()));
        }
    }

    fn now_us(&self) -> u64 {
        self.epoch.elapsed().as_micros() as u64
    }
}

impl Call {
    fn new(peer: u64, stage: Stage) -> Self {
        Self { peer, stream: Stream::default(), stage, begun: Instant::now() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_that_is_repeated_at_any_time_is_asked_once() {
        let (mut caller, mut called) = (Calls::new(1), Calls::new(2));
        let (reply, mut replied) = oneshot::channel();
        caller.begin(2, &[7; 2500], reply);
        let segments = caller.poll(1000);
        assert_eq!(segments.len(), 3);
        let ask = |called: &mut Calls| {
            Vec::from_iter(segments.iter().filter_map(|(_, id, it)| called.receive(*id, it)))
        };
        assert_eq!((ask(&mut called), ask(&mut called)), (vec![vec![7; 2500]], vec![]));
        called.answer(segments[0].1, b"yes");
        called.poll(1000).iter().for_each(|(_, id, it)| _ = caller.receive(*id, it));
        caller.poll(1000).iter().for_each(|(_, id, it)| _ = called.receive(*id, it));
        assert_eq!(replied.try_recv().unwrap(), b"yes");
        called.poll(1000);
        assert!(ask(&mut called).is_empty() && !caller.has_any() && !called.has_any());
    }
}
