//! The scheduler's books. Nothing here runs user code: what is struck off is returned, to be dropped afterwards.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::{Target, Tick, Timing};
use crate::scene::WeakNode;

/// Updates come first, by priority, and then timers, by when their target first got one. Ties go by age.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Turn {
    Update { priority: i32, age: u64 },
    Timer { target_age: u64, age: u64 },
}

pub(super) type Callback = Box<dyn FnMut(&Tick<'_>)>;

pub(super) struct Schedule {
    pub(super) owner: Rc<Owner>,
    /// `None` for the target's update.
    pub(super) key: Option<String>,
    pub(super) age: u64,
    /// What is left of it.
    pub(super) timing: Cell<Timing>,
    /// The owner's time when `elapsed_ms` was last added to.
    pub(super) seen_ms: Cell<u64>,
    pub(super) elapsed_ms: Cell<f64>,
    pub(super) is_struck_off: Cell<bool>,
    pub(super) callback: RefCell<Callback>,
}

pub(super) struct Owner {
    pub(super) id: u64,
    pub(super) node: Option<WeakNode>,
    /// Its time when it was paused.
    pub(super) paused_at_ms: Cell<Option<u64>>,
}

struct Account {
    owner: Rc<Owner>,
    first_timer_age: Option<u64>,
    turns: HashMap<Option<String>, Turn>,
}

#[derive(Default)]
pub(super) struct Table {
    pub(super) schedules: BTreeMap<Turn, Rc<Schedule>>,
    accounts: HashMap<u64, Account>,
    pub(super) age: u64,
}

impl Table {
    /// Also says whether the target is new to the books.
    pub(super) fn open(&mut self, target: Target) -> (Rc<Owner>, bool) {
        let is_new = !self.accounts.contains_key(&target.id);
        let account = self.accounts.entry(target.id).or_insert_with(|| {
            let owner = Rc::new(Owner { id: target.id, node: target.node, paused_at_ms: Cell::new(None) });
            Account { owner, first_timer_age: None, turns: HashMap::new() }
        });
        (Rc::clone(&account.owner), is_new)
    }

    /// Returns the schedule that had its key. `priority` is for an update.
    #[must_use]
    pub(super) fn add(&mut self, schedule: Schedule, priority: i32) -> Option<Rc<Schedule>> {
        let Some(account) = self.accounts.get_mut(&schedule.owner.id) else { return Some(schedule.into()) };
        let (age, old_turn) = (schedule.age, account.turns.get(&schedule.key).copied());
        let turn = match schedule.key {
            None => Turn::Update { priority, age },
            Some(_) => Turn::Timer { target_age: *account.first_timer_age.get_or_insert(age), age },
        };
        account.turns.insert(schedule.key.clone(), turn);
        self.schedules.insert(turn, schedule.into());
        self.strike_off(old_turn?)
    }

    pub(super) fn find(&self, target: u64, key: Option<&str>) -> Option<&Rc<Schedule>> {
        self.schedules.get(self.accounts.get(&target)?.turns.get(&key.map(str::to_owned))?)
    }

    pub(super) fn owner(&self, target: u64) -> Option<&Owner> {
        self.accounts.get(&target).map(|account| &*account.owner)
    }

    pub(super) fn schedules_of(&self, target: u64) -> impl Iterator<Item = &Rc<Schedule>> {
        self.accounts
            .get(&target)
            .into_iter()
            .flat_map(|account| account.turns.values())
            .filter_map(|turn| self.schedules.get(turn))
    }

    #[must_use]
    pub(super) fn remove(&mut self, target: u64, key: Option<&str>) -> Option<Rc<Schedule>> {
        let account = self.accounts.get_mut(&target)?;
        let turn = account.turns.remove(&key.map(str::to_owned))?;
        // A node's account lasts as long as the node, which has been told once to close it.
        if account.turns.is_empty() && account.owner.node.is_none() && account.owner.paused_at_ms.get().is_none() {
            self.accounts.remove(&target);
        }
        self.strike_off(turn)
    }

    #[must_use]
    pub(super) fn remove_all(&mut self, target: u64) -> Vec<Rc<Schedule>> {
        let keys: Vec<_> = self.schedules_of(target).map(|schedule| schedule.key.clone()).collect();
        keys.iter().filter_map(|key| self.remove(target, key.as_deref())).collect()
    }

    #[must_use]
    pub(super) fn close(&mut self, target: u64) -> Vec<Rc<Schedule>> {
        let schedules = self.remove_all(target);
        self.accounts.remove(&target);
        schedules
    }

    #[must_use]
    pub(super) fn clear(&mut self) -> Vec<Rc<Schedule>> {
        self.accounts
            .keys()
            .copied()
            .collect::<Vec<_>>()
            .into_iter()
            .flat_map(|target| self.remove_all(target))
            .collect()
    }

    fn strike_off(&mut self, turn: Turn) -> Option<Rc<Schedule>> {
        self.schedules.remove(&turn).inspect(|schedule| schedule.is_struck_off.set(true))
    }
}
