//! What is wrong with a set of assets that can still be used.

use std::collections::BTreeMap;
use std::fmt;

use super::{AssetDatabase, AssetInfo};
use crate::base::Error;
use crate::creator::Uuid;
use crate::creator::document::{References, node_path};

/// The editor's material for sprites, which scripts may hold under any name.
const SPRITE_MATERIAL: &str = "eca5d2f2-8ef6-41c2-bbe6-f9c79d09c432";

/// A fault that does not keep the other assets from loading. It prints as a sentence.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Problem {
    /// No asset has a uuid that is referred to.
    #[non_exhaustive]
    Missing {
        /// The uuid.
        uuid: Uuid,
        /// What refers to it.
        uses: Vec<Use>,
    },
    /// Several files have one uuid, as after copying a file with its meta.
    #[non_exhaustive]
    Doubled {
        /// The uuid.
        uuid: Uuid,
        /// The files; the first is the one that counts.
        files: Vec<String>,
        /// What refers to it.
        uses: Vec<Use>,
    },
    /// An asset cannot be read, and loading it fails.
    Damaged(Error),
}

/// An asset that refers to another.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Use {
    /// Its uuid.
    pub asset: Uuid,
    /// Its path, or else its name.
    pub file: String,
    /// In a scene or a prefab, the paths of the nodes that do.
    pub nodes: Vec<String>,
}

impl AssetDatabase {
    /// All that is missing, doubled or damaged. Materials and the editor's own pictures are never missing.
    pub fn problems(&self) -> Vec<Problem> {
        self.problems_of(|_| true)
    }

    /// A doubled uuid always matters.
    pub(in crate::creator) fn problems_of(&self, matters: impl Fn(&&AssetInfo) -> bool) -> Vec<Problem> {
        let mut uses = BTreeMap::<Uuid, Vec<Use>>::new();
        for user in self.assets().filter(&matters) {
            let is_missing = |uuid: &Uuid| {
                self.get(*uuid).is_none() && !user.materials.contains(uuid) && uuid.as_str() != SPRITE_MATERIAL
            };
            let faulty = user.dependencies.iter().filter(|&uuid| is_missing(uuid) || self.doubles.contains_key(uuid));
            let mut nodes = None;
            for uuid in faulty {
                let nodes = nodes.get_or_insert_with(|| nodes_by_asset(user)).remove(uuid).unwrap_or_default();
                uses.entry(*uuid).or_default().push(Use { asset: user.uuid, file: user.label(), nodes });
            }
        }
        let doubled = self.doubles.iter().map(|(&uuid, later)| {
            let files = self.get(uuid).map(AssetInfo::label).into_iter().chain(later.iter().cloned()).collect();
            Problem::Doubled { uuid, files, uses: uses.remove(&uuid).unwrap_or_default() }
        });
        let mut problems: Vec<_> = doubled.collect();
        problems.extend(uses.into_iter().map(|(uuid, uses)| Problem::Missing { uuid, uses }));
        problems.extend(
            self.assets().filter(&matters).filter_map(|asset| asset.text.as_ref().err().cloned()).map(Problem::Damaged),
        );
        problems
    }
}

fn nodes_by_asset(user: &AssetInfo) -> BTreeMap<Uuid, Vec<String>> {
    let mut paths = BTreeMap::<_, Vec<_>>::new();
    let Ok(document) = user.document() else { return paths };
    let nodes = document.nodes().unwrap_or_default();
    for (index, node) in nodes.iter().enumerate() {
        let origin = document.follow(node.json.get("_prefab")).ok();
        let mut assets: Vec<_> =
            node.components.iter().chain(&origin).flat_map(|it| References::of(it.value()).assets).collect();
        assets.sort();
        assets.dedup();
        assets.into_iter().for_each(|uuid| paths.entry(uuid).or_default().push(node_path(&nodes, index)));
    }
    paths
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let uses = match self {
            Self::Damaged(error) => return error.fmt(f),
            Self::Missing { uuid, uses } => write!(f, "the asset {uuid} is missing").map(|()| uses),
            Self::Doubled { uuid, files, uses } => {
                write!(f, "{} have the same uuid, {uuid}; delete the copy's .meta", files.join(" and ")).map(|()| uses)
            }
        }?;
        for (index, Use { file, nodes, .. }) in uses.iter().enumerate() {
            write!(f, "{} {file}", if index == 0 { "; it is used by" } else { "," })?;
            if !nodes.is_empty() {
                write!(f, " (at {})", super::listed(nodes.iter().cloned()))?;
            }
        }
        Ok(())
    }
}
