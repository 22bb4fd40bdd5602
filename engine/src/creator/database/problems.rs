//! Problems in an asset database that leave the rest of it usable: missing, duplicated and damaged assets.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::{AssetDatabase, AssetInfo};
use crate::base::Error;
use crate::creator::Uuid;
use crate::creator::document::{References, node_path};
use crate::creator::warnings::Warnings;

/// The editor's material for sprites. Scripts may refer to it from a property of any name.
const SPRITE_MATERIAL: &str = "eca5d2f2-8ef6-41c2-bbe6-f9c79d09c432";

/// A fault that does not keep the other assets from loading. `Display` gives a sentence.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Problem {
    /// An asset refers to a uuid that no asset has.
    #[non_exhaustive]
    Missing {
        /// The uuid.
        uuid: Uuid,
        /// The assets that refer to the uuid.
        uses: Vec<Use>,
    },
    /// Several files have one uuid, as after copying a file with its meta.
    #[non_exhaustive]
    Doubled {
        /// The uuid.
        uuid: Uuid,
        /// The files. The first is the one that is used.
        files: Vec<String>,
        /// The assets that refer to the uuid.
        uses: Vec<Use>,
    },
    /// An asset cannot be read, or lacks its image or its atlas. Loading it fails.
    Damaged(Error),
}

/// An asset that refers to another.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Use {
    /// The uuid of the asset that has the reference.
    pub asset: Uuid,
    /// The path of `asset`, or else its name.
    pub file: String,
    /// In a scene or a prefab, the paths of the nodes that have the reference.
    pub nodes: Vec<String>,
}

impl AssetDatabase {
    /// Every asset that is missing, duplicated or damaged. Materials and the editor's internal images never count as
    /// missing.
    pub fn problems(&self) -> Vec<Problem> {
        self.problems_of(|_| true)
    }

    /// The problems of the assets for which `matters` is true. A duplicated uuid is always reported.
    pub(in crate::creator) fn problems_of(&self, matters: impl Fn(&&AssetInfo) -> bool) -> Vec<Problem> {
        let mut uses = BTreeMap::<Uuid, Vec<Use>>::new();
        for user in self.assets().filter(&matters) {
            let is_missing = |uuid: &Uuid| {
                self.get(*uuid).is_none() && !user.materials.contains(uuid) && uuid.as_str() != SPRITE_MATERIAL
            };
            let faulty =
                user.dependencies.iter().filter(|&uuid| is_missing(uuid) || self.duplicates.contains_key(uuid));
            let mut nodes = None;
            for uuid in faulty {
                let nodes = nodes.get_or_insert_with(|| nodes_by_asset(user)).remove(uuid).unwrap_or_default();
                uses.entry(*uuid).or_default().push(Use { asset: user.uuid, file: user.display_name(), nodes });
            }
        }
        let doubled = self.duplicates.iter().map(|(&uuid, later)| {
            let files = self.get(uuid).map(AssetInfo::display_name).into_iter().chain(later.iter().cloned()).collect();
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

/// For each asset that the scene or prefab `user` refers to, the paths of the nodes that do so.
fn nodes_by_asset(user: &AssetInfo) -> BTreeMap<Uuid, Vec<String>> {
    let mut paths = BTreeMap::<_, Vec<_>>::new();
    let Ok(document) = user.document() else { return paths };
    let nodes = document.nodes(&Warnings::default()).unwrap_or_default();
    for (index, node) in nodes.iter().enumerate() {
        let prefab_info = document.resolve_id(node.json.get("_prefab")).ok();
        let objects = node.components.iter().chain(&prefab_info);
        let assets: BTreeSet<_> = objects.flat_map(|object| References::of(object.value()).assets).collect();
        for uuid in assets {
            paths.entry(uuid).or_default().push(node_path(&nodes, index));
        }
    }
    paths
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let uses = match self {
            Self::Damaged(error) => return error.fmt(f),
            Self::Missing { uuid, uses } => {
                write!(f, "the asset {uuid} is missing")?;
                uses
            }
            Self::Doubled { uuid, files, uses } => {
                write!(f, "{} have the same uuid, {uuid}; delete the copy's .meta", files.join(" and "))?;
                uses
            }
        };
        for (index, Use { file, nodes, .. }) in uses.iter().enumerate() {
            write!(f, "{} {file}", if index == 0 { "; it is used by" } else { "," })?;
            if !nodes.is_empty() {
                write!(f, " (at {})", super::summarize_names(nodes.iter().cloned()))?;
            }
        }
        Ok(())
    }
}
