//! The queues and the scores of all battlegrounds.

use std::collections::{BTreeMap, VecDeque};

use throng_codec::play::{Ending, MatchNews, MatchPhase};
use throng_codec::{EntityId, Envelope, Key};
use throng_content::schema::Battleground;

use super::MATCH_COPY;
use crate::realm::nodes::Summons;
use crate::rules::errands::{Enlisted, Fallen, Muster, Withdrawn};
use crate::rules::ms;
use crate::{Action, Rulebook, Tuning};

/// An enlisted player speaks up this often, and is forgotten after five times that.
pub(super) const HEARTBEAT_MS: u64 = 3000;

const ROUND_MS: u64 = 250;

/// In a cluster a character has a new entity on each node, so it enlists as its own id with this bit.
pub(super) const CHARACTER: u64 = 1 << 62;
/// Above the time in a match's copy, so many bits tell the nodes of a cluster apart.
const NODE_BITS: u32 = 20;

struct Recruit {
    address: EntityId,
    battleground: Key,
    since_ms: u64,
    heard_ms: u64,
    /// That of its match, or zero.
    copy: u64,
}

struct Match {
    battleground: Key,
    teams: [Vec<EntityId>; 2],
    scores: [u32; 2],
    ends_ms: u64,
    has_news: bool,
}

/// Fills battlegrounds and scores them. A server or a world node has one, on its first shard. It takes the actions
/// for [`ID`](Self::ID), and its own are sent like any entity's.
pub struct Marshal {
    recruits: BTreeMap<EntityId, Recruit>,
    matches: BTreeMap<u64, Match>,
    first_copy: u64,
    last_copy: u64,
    round_ms: u64,
    actions: VecDeque<Action>,
}

impl Marshal {
    /// No entity has it. Its home is the first shard.
    pub const ID: EntityId = EntityId(1 << 63);

    /// One that knows of nobody.
    pub fn new(tuning: &Tuning) -> Self {
        let node = tuning.node.unwrap_or(0) >> (64 - NODE_BITS);
        let first_copy = MATCH_COPY | node << (MATCH_COPY.ilog2() - NODE_BITS);
        let (recruits, matches, actions) = Default::default();
        Self { recruits, matches, first_copy, last_copy: 0, round_ms: 0, actions }
    }

    /// What to send to the realm in place of an action of its own that is for a character elsewhere.
    pub fn summons(action: &Action) -> Option<Summons<'_>> {
        let character = action.target().0.checked_sub(CHARACTER)?;
        let Muster { copy, news, .. } = action.envelope()?.decode().ok()?;
        let copy = if news.phase == MatchPhase::OVER { 0 } else { copy };
        Some(Summons::new(character, news.battleground, copy, action.bytes()))
    }

    /// Takes the message of an action.
    pub fn apply(&mut self, rulebook: &Rulebook, now_ms: u64, envelope: Envelope<'_>) {
        if let Ok(enlisted) = envelope.decode() {
            self.hear(rulebook, now_ms, enlisted);
        } else if let Ok(Withdrawn { player }) = envelope.decode() {
            self.recruits.remove(&player);
        } else if let Ok(Fallen { player }) = envelope.decode()
            && let Some(game) =
                self.recruits.get(&player).and_then(|it| self.matches.get_mut(&it.copy))
        {
            let points =
                rulebook.rules().battlegrounds.get(game.battleground).map_or(0, |it| it.kill_score);
            let score = &mut game.scores[usize::from(game.teams[0].contains(&player))];
            (*score, game.has_news) = (score.saturating_add(points), true);
        }
    }

    /// Does what is due. It waits while its earlier actions have not been taken.
    pub fn step(&mut self, rulebook: &Rulebook, now_ms: u64) {
        if now_ms < self.round_ms || !self.actions.is_empty() {
            return;
        }
        // Nobody is blamed for the time in which the marshal could not listen.
        let silent_ms = 5 * HEARTBEAT_MS + now_ms - self.round_ms.min(now_ms);
        self.round_ms = now_ms + ROUND_MS;
        self.recruits.retain(|_, recruit| now_ms < recruit.heard_ms.saturating_add(silent_ms));
        self.judge(rulebook, now_ms);
        for entry in rulebook.rules().battlegrounds.entries() {
            self.fill(Key(entry.key), &entry.value, now_ms);
        }
        for (&copy, game) in self.matches.iter_mut().filter(|(_, game)| game.has_news) {
            game.tell(copy, now_ms, None, &self.recruits, &mut self.actions);
        }
    }

    /// The oldest action that it has to send.
    pub fn take_action(&mut self) -> Option<Action> {
        self.actions.pop_front()
    }

    fn hear(
        &mut self,
        rulebook: &Rulebook,
        now_ms: u64,
        Enlisted { player, address, battleground, copy }: Enlisted,
    ) {
        let is_offered = rulebook.rules().battlegrounds.get(battleground).is_some();
        match self.recruits.get_mut(&player).filter(|it| {
            it.battleground == battleground && is_offered && [0, it.copy].contains(&copy)
        }) {
            Some(recruit) => {
                (recruit.heard_ms, recruit.address) = (now_ms, address);
                // It has not heard of its match yet.
                self.matches
                    .get_mut(&recruit.copy)
                    .into_iter()
                    .for_each(|game| game.has_news |= copy == 0);
            }
            None if copy == 0 && is_offered => {
                self.recruits.insert(
                    player,
                    Recruit { address, battleground, since_ms: now_ms, heard_ms: now_ms, copy },
                );
            }
            None => {
                let news = MatchNews::new(battleground, MatchPhase::OVER, 0, [0; 2], 0, None);
                self.actions.extend(Action::new(address, &Muster::new(copy, news, 0)));
            }
        }
    }

    /// Ends the matches that are decided. A team that has gone has lost.
    fn judge(&mut self, rulebook: &Rulebook, now_ms: u64) {
        self.matches.retain(|&copy, game| {
            let is_there =
                |player: &EntityId| self.recruits.get(player).is_some_and(|it| it.copy == copy);
            game.teams.iter_mut().for_each(|team| team.retain(is_there));
            let goal = rulebook
                .rules()
                .battlegrounds
                .get(game.battleground)
                .map_or(0, |it| it.winning_score);
            let ranks = [0, 1].map(|team| (!game.teams[team].is_empty(), game.scores[team]));
            let goes_on = now_ms < game.ends_ms
                && ranks.iter().all(|&(is_manned, score)| is_manned && score < goal);
            if !goes_on {
                let endings = [0, 1].map(|team| match ranks[team].cmp(&ranks[1 - team]) {
                    std::cmp::Ordering::Greater => Ending::WON,
                    std::cmp::Ordering::Less => Ending::LOST,
                    std::cmp::Ordering::Equal => Ending::DRAWN,
                });
                // Or two players could farm the reward by taking turns to leave.
                let lead = u64::from(game.scores[0].max(game.scores[1]));
                let earned = if now_ms >= game.ends_ms {
                    1000
                } else {
                    (1000 * lead / u64::from(goal.max(1))).min(1000) as u32
                };
                game.tell(copy, now_ms, Some((endings, earned)), &self.recruits, &mut self.actions);
                game.teams.iter().flatten().for_each(|player| _ = self.recruits.remove(player));
            }
            goes_on
        });
    }

    /// Those who have waited longest go first, to running matches before new ones. Teams stay within one of each other.
    fn fill(&mut self, battleground: Key, template: &Battleground, now_ms: u64) {
        let waiting = self
            .recruits
            .iter_mut()
            .filter(|(_, it)| it.copy == 0 && it.battleground == battleground);
        let mut waiting: VecDeque<_> = waiting.collect();
        waiting.make_contiguous().sort_by_key(|(_, recruit)| recruit.since_ms);
        let [size, least] = [template.team_size, template.min_team_size].map(usize::from);
        let join =
            |copy: u64, game: &mut Match, waiting: &mut VecDeque<(&EntityId, &mut Recruit)>| {
                while let team = usize::from(game.teams[1].len() < game.teams[0].len())
                    && game.teams[team].len() < size
                    && let Some((&player, recruit)) = waiting.pop_front()
                {
                    game.teams[team].push(player);
                    (recruit.copy, game.has_news) = (copy, true);
                }
            };
        for (&copy, game) in
            self.matches.iter_mut().filter(|(_, game)| game.battleground == battleground)
        {
            join(copy, game, &mut waiting);
        }
        while let Some((_, first)) = waiting.front()
            && waiting.len()
                >= 2 * if now_ms >= first.since_ms + ms(template.wait_s) {
                    least.min(size)
                } else {
                    size
                }
        {
            self.last_copy = (self.last_copy + 1).max(self.first_copy | now_ms);
            let (teams, scores, ends_ms) =
                (Default::default(), [0; 2], now_ms + ms(template.duration_s));
            let game = Match { battleground, teams, scores, ends_ms, has_news: true };
            join(self.last_copy, self.matches.entry(self.last_copy).or_insert(game), &mut waiting);
        }
    }
}

impl Match {
    fn tell(
        &mut self,
        copy: u64,
        now_ms: u64,
        end: Option<([Ending; 2], u32)>,
        recruits: &BTreeMap<EntityId, Recruit>,
        actions: &mut VecDeque<Action>,
    ) {
        self.has_news = false;
        let (endings, earned) = end.unzip();
        let phase = if endings.is_some() { MatchPhase::OVER } else { MatchPhase::PLAYING };
        let remaining_ms = self.ends_ms.saturating_sub(now_ms).try_into().unwrap_or(u32::MAX);
        for (team, players) in self.teams.iter().enumerate() {
            let ending = endings.map(|endings| endings[team]);
            let news = MatchNews::new(
                self.battleground,
                phase,
                team as u8 + 1,
                self.scores,
                remaining_ms,
                ending,
            );
            actions.extend(players.iter().filter_map(|player| {
                Action::new(
                    recruits.get(player)?.address,
                    &Muster::new(copy, news, earned.unwrap_or(0)),
                )
            }));
        }
    }
}
