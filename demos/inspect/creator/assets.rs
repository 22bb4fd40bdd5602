//! The `inspect` reports on a Creator folder's asset database: every asset, or one asset.

use std::collections::BTreeMap;
use std::path::Path;

use marshlight::creator::{AssetDatabase, AssetInfo, Problem, Source, Uuid};
use marshlight::prelude::*;
use marshlight::{Error, ErrorKind};
use serde::Serialize;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DatabaseReport<'a> {
    kind: String,
    scenes: Vec<&'a str>,
    start_scene: Option<&'a str>,
    counts: BTreeMap<&'a str, usize>,
    assets: BTreeMap<Uuid, Row<'a>>,
    missing: Vec<Missing>,
    #[serde(skip_serializing_if = "Option::is_none")]
    packs: Option<BTreeMap<Uuid, &'a [Uuid]>>,
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(rename = "type")]
    class: &'a str,
    path: Option<&'a str>,
    dependencies: &'a [Uuid],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Missing {
    uuid: Uuid,
    used_by: Vec<Uuid>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AssetReport<'a> {
    uuid: Uuid,
    uuid22: String,
    uuid23: String,
    #[serde(flatten)]
    row: Row<'a>,
    used_by: &'a [Uuid],
}

fn row_of(asset: &AssetInfo) -> Row<'_> {
    Row { class: asset.class(), path: asset.path(), dependencies: asset.dependencies() }
}

pub fn database_report<'a>(database: &'a AssetDatabase, problems: &[Problem]) -> DatabaseReport<'a> {
    let mut scenes: Vec<_> =
        database.assets().filter(|asset| asset.asset_type() == AssetType::Scene).map(AssetInfo::name).collect();
    scenes.sort_unstable();
    let mut counts = BTreeMap::new();
    for asset in database.assets() {
        *counts.entry(asset.class()).or_default() += 1;
    }
    let missing = problems.iter().filter_map(|problem| match problem {
        Problem::Missing { uuid, uses, .. } => {
            Some(Missing { uuid: *uuid, used_by: uses.iter().map(|usage| usage.asset).collect() })
        }
        _ => None,
    });
    DatabaseReport {
        kind: crate::inspect::name_of(database.source()),
        scenes,
        start_scene: database.start_scene().map(AssetInfo::name),
        counts,
        assets: database.assets().map(|asset| (asset.uuid(), row_of(asset))).collect(),
        missing: missing.collect(),
        packs: (database.source() == Source::Build).then(|| database.packs().collect()),
    }
}

pub fn asset_report<'a>(database: &'a AssetDatabase, uuid: Uuid, folder: &Path) -> marshlight::Result<AssetReport<'a>> {
    let asset = database
        .get(uuid)
        .ok_or_else(|| Error::new(ErrorKind::NotFound, format!("no asset has the uuid {uuid}")).in_file(folder))?;
    Ok(AssetReport {
        uuid,
        uuid22: uuid.to_build_spelling(),
        uuid23: uuid.to_script_spelling(),
        row: row_of(asset),
        used_by: asset.users(),
    })
}
