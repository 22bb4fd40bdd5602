//! The list behind [`Attributes`](super::attributes::Attributes): entries in order, found by name in any letter case.
//!
//! A short list is a plain vector. A long one is a hash trie whose copies share their branches, so that a node can hand
//! out its user data, and take it back edited, without copying the entries that stayed the same.

use std::fmt;
use std::hash::Hasher;
use std::sync::Arc;

use rustc_hash::FxHasher;

use super::attributes::Entry;

/// More than the attributes of any built-in node or material, which are searched faster than they are hashed.
const MAX_SHORT_LENGTH: usize = 64;
const MAX_LEAF_LENGTH: usize = 8;
/// How many bits of a name's hash each level of the trie uses.
const LEVEL_BITS: u32 = 2;
const BRANCHES: usize = 1 << LEVEL_BITS;
/// A leaf at this depth is never split, since its names are most likely all the same.
const MAX_DEPTH: u32 = 16;

pub(crate) struct Entries(Storage);

#[derive(Clone)]
enum Storage {
    Short(Vec<Entry>),
    Long { root: Arc<Trie>, len: usize, next_sequence: usize },
}

#[derive(Clone)]
enum Trie {
    /// In the list's order.
    Leaf(Vec<Numbered>),
    Branch([Arc<Trie>; BRANCHES]),
}

#[derive(Clone)]
struct Numbered {
    /// Rises in the list's order.
    sequence: usize,
    entry: Entry,
}

impl Entries {
    pub(crate) fn len(&self) -> usize {
        match &self.0 {
            Storage::Short(entries) => entries.len(),
            Storage::Long { len, .. } => *len,
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(crate) fn iter(&self) -> Iter<'_> {
        let (short, long) = match &self.0 {
            Storage::Short(entries) => (&entries[..], Vec::new()),
            Storage::Long { root, .. } => (&[][..], root.sorted_entries()),
        };
        short.iter().chain(long)
    }

    /// The first entry of this name.
    pub(crate) fn find(&self, name: &str) -> Option<&Entry> {
        match &self.0 {
            Storage::Short(entries) => entries.iter().find(|entry| entry.is_named(name)),
            Storage::Long { root, .. } => {
                root.leaf(name).iter().map(|numbered| &numbered.entry).find(|entry| entry.is_named(name))
            }
        }
    }

    pub(crate) fn find_mut(&mut self, name: &str) -> Option<&mut Entry> {
        match &mut self.0 {
            Storage::Short(entries) => entries.iter_mut().find(|entry| entry.is_named(name)),
            Storage::Long { root, .. } => {
                let leaf = Trie::leaf_mut(root, name);
                leaf.iter_mut().map(|numbered| &mut numbered.entry).find(|entry| entry.is_named(name))
            }
        }
    }

    pub(crate) fn push(&mut self, entry: Entry) {
        match &mut self.0 {
            Storage::Short(entries) if entries.len() < MAX_SHORT_LENGTH => entries.push(entry),
            Storage::Short(entries) => {
                let earlier = std::mem::take(entries);
                self.0 = Storage::Long { root: Arc::new(Trie::Leaf(Vec::new())), len: 0, next_sequence: 0 };
                self.extend(earlier.into_iter().chain([entry]));
            }
            Storage::Long { root, len, next_sequence } => {
                Trie::leaf_mut(root, &entry.name).push(Numbered { sequence: *next_sequence, entry });
                *len += 1;
                *next_sequence += 1;
            }
        }
    }

    /// Removes every entry of this name.
    pub(crate) fn remove(&mut self, name: &str) {
        match &mut self.0 {
            Storage::Short(entries) => entries.retain(|entry| !entry.is_named(name)),
            Storage::Long { root, len, .. } => {
                *len -= Trie::leaf_mut(root, name).extract_if(.., |numbered| numbered.entry.is_named(name)).count();
            }
        }
    }

    /// Lets `edit` change the entries as a vector. For a long list, that copies them all.
    pub(crate) fn edit<R>(&mut self, edit: impl FnOnce(&mut Vec<Entry>) -> R) -> R {
        let mut entries = std::mem::take(self).into_vec();
        let result = edit(&mut entries);
        *self = entries.into();
        result
    }

    pub(crate) fn into_vec(self) -> Vec<Entry> {
        match self.0 {
            Storage::Short(entries) => entries,
            Storage::Long { .. } => self.iter().cloned().collect(),
        }
    }

    /// A copy in constant time. Unlike a clone, it may share with the original the marks that reading leaves on entries.
    pub(crate) fn share(&self) -> Self {
        Self(self.0.clone())
    }
}

impl Trie {
    /// The leaf that holds the entries of this name.
    fn leaf(&self, name: &str) -> &[Numbered] {
        let hash = hash_of(name);
        let mut trie = self;
        let mut depth = 0;
        loop {
            match trie {
                Self::Leaf(leaf) => return leaf,
                Self::Branch(branches) => trie = &branches[branch_of(hash, depth)],
            }
            depth += 1;
        }
    }

    /// As [`leaf`](Self::leaf), after copying what is shared on the way there, and splitting a full leaf.
    fn leaf_mut<'a>(root: &'a mut Arc<Self>, name: &str) -> &'a mut Vec<Numbered> {
        let hash = hash_of(name);
        let mut trie = Arc::make_mut(root);
        let mut depth = 0;
        loop {
            if let Self::Leaf(leaf) = trie
                && leaf.len() >= MAX_LEAF_LENGTH
                && depth < MAX_DEPTH
            {
                let mut leaves: [Vec<Numbered>; BRANCHES] = Default::default();
                for numbered in std::mem::take(leaf) {
                    leaves[branch_of(hash_of(&numbered.entry.name), depth)].push(numbered);
                }
                *trie = Self::Branch(leaves.map(|leaf| Arc::new(Self::Leaf(leaf))));
            }
            match trie {
                Self::Leaf(leaf) => return leaf,
                Self::Branch(branches) => trie = Arc::make_mut(&mut branches[branch_of(hash, depth)]),
            }
            depth += 1;
        }
    }

    fn sorted_entries(&self) -> Vec<&Entry> {
        let mut all = Vec::new();
        let mut pending = vec![self];
        while let Some(trie) = pending.pop() {
            match trie {
                Self::Leaf(leaf) => all.extend(leaf),
                Self::Branch(branches) => pending.extend(branches.iter().map(Arc::as_ref)),
            }
        }
        all.sort_unstable_by_key(|numbered: &&Numbered| numbered.sequence);
        all.into_iter().map(|numbered| &numbered.entry).collect()
    }
}

fn hash_of(name: &str) -> u64 {
    let mut hasher = FxHasher::default();
    for byte in name.bytes() {
        hasher.write_u8(byte.to_ascii_lowercase());
    }
    hasher.finish()
}

fn branch_of(hash: u64, depth: u32) -> usize {
    (hash >> (depth * LEVEL_BITS)) as usize % BRANCHES
}

type Iter<'a> = std::iter::Chain<std::slice::Iter<'a, Entry>, std::vec::IntoIter<&'a Entry>>;

impl<'a> IntoIterator for &'a Entries {
    type Item = &'a Entry;
    type IntoIter = Iter<'a>;

    fn into_iter(self) -> Iter<'a> {
        self.iter()
    }
}

impl IntoIterator for Entries {
    type Item = Entry;
    type IntoIter = std::vec::IntoIter<Entry>;

    fn into_iter(self) -> Self::IntoIter {
        self.into_vec().into_iter()
    }
}

impl Extend<Entry> for Entries {
    fn extend<I: IntoIterator<Item = Entry>>(&mut self, entries: I) {
        for entry in entries {
            self.push(entry);
        }
    }
}

impl From<Vec<Entry>> for Entries {
    fn from(entries: Vec<Entry>) -> Self {
        if entries.len() <= MAX_SHORT_LENGTH {
            return Self(Storage::Short(entries));
        }
        let mut long = Self::default();
        long.extend(entries);
        long
    }
}

impl FromIterator<Entry> for Entries {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Self {
        Vec::from_iter(entries).into()
    }
}

impl Default for Entries {
    fn default() -> Self {
        Self(Storage::Short(Vec::new()))
    }
}

impl Clone for Entries {
    fn clone(&self) -> Self {
        self.iter().cloned().collect()
    }
}

impl fmt::Debug for Entries {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self).finish()
    }
}
