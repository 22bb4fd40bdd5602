//! Importing a project: updating its metas, and writing `library/` from `assets/`.

mod library_writer;

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::database::{LIBRARY_VERSION, MTIME_FILE, Manifest, internal_assets};
use super::project::Project;
use super::{AssetDatabase, AssetType, Problem, Uuid};
use crate::base::{Error, ErrorKind, Result};
use crate::io::{FileSystem, OutputFile, modified_ms, parse_json};
use library_writer::{FileContent, LibraryWriter};

/// What [`import`] did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ImportSummary {
    /// How many files were new or had changed.
    pub imported: usize,
    /// How many files needed nothing to be written.
    pub unchanged: usize,
    /// How many metas were created or updated.
    pub metas_written: usize,
    /// The assets that are missing, and those that are left out because their image or their atlas is missing.
    pub problems: Vec<Problem>,
}

/// An entry of Creator's `uuid-to-mtime.json`. Its times are never used to decide what to import.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct MtimeRecord {
    asset: u64,
    meta: u64,
    relative_path: String,
}

/// Brings a project's metas and its `library/` up to date with its files. No uuid changes, no key of a meta is lost,
/// and only files that an import wrote are deleted. Writing starts once every file has been read, and each file is
/// replaced atomically.
///
/// # Errors
/// The folder is no 1.x or 2.x project, a file is damaged, two files have one uuid, or something cannot be written.
pub fn import(files: &FileSystem, project: impl AsRef<Path>) -> Result<ImportSummary> {
    let mut project = Project::read(files, project.as_ref())?;
    let library = files.locate(&project.folder.join("project.json"))?.path.with_file_name("library");
    let manifest = Manifest::read(files, &library);
    if manifest.version > LIBRARY_VERSION {
        return Err(Error::new(ErrorKind::Unsupported, "this was imported by a later marshlight").in_file(library));
    }
    project.refresh_metas(|_| Uuid::random(), &manifest.image_metrics);
    let database = AssetDatabase::of_project(&project);
    let mut summary = ImportSummary { problems: fail_unless_missing(database.problems())?, ..ImportSummary::default() };

    let mut writer = LibraryWriter::new(&library, manifest, project.limits);
    let mut changed = add_asset_files(&database, &mut writer)?;
    let old_records: BTreeMap<Uuid, MtimeRecord> = read_records(&library.join(MTIME_FILE));
    let mut records = BTreeMap::new();
    // Metas that refer to other files are written last. Otherwise an interruption could leave one referring to a new
    // uuid that never reached the disk.
    let mut sources = Vec::from_iter(&project.files);
    sources.sort_by_key(|(_, file)| file.refers_to_others());
    for (path, file) in sources {
        let Some(uuid) = file.uuid() else { continue };
        if file.is_meta_edited && !file.is_meta_a_broken_link {
            OutputFile::write(&file.meta_path, format!("{:#}", file.meta).as_bytes())?;
            summary.metas_written += 1;
            changed.insert(uuid);
            // If the source file has not changed, the replaced value may have been edited by hand.
            if let Some(value) = &file.replaced_value
                && old_records.get(&uuid).is_some_and(|old| old.asset == file.modified_ms())
            {
                log::warn!("{}: {value} is not what its file gives, and has been replaced", file.meta_path.display());
            }
        }
        let meta = fs::metadata(&file.meta_path).map_or(0, |metadata| modified_ms(&metadata));
        let record = MtimeRecord { asset: file.modified_ms(), meta, relative_path: path.clone() };
        if !file.is_folder() {
            if changed.contains(&uuid) || old_records.get(&uuid) != Some(&record) {
                summary.imported += 1;
            } else {
                summary.unchanged += 1;
            }
        }
        records.insert(uuid, record);
    }
    let records = serde_json::to_vec_pretty(&records).unwrap_or_default();
    writer.add(MTIME_FILE.to_owned(), FileContent::Bytes(Cow::Owned(records)))?;
    writer.commit(project.image_metrics.clone())?;
    Ok(summary)
}

/// Adds every file that the assets need to `writer`. Returns the uuids of the source files whose output has changed.
fn add_asset_files<'a>(database: &'a AssetDatabase, writer: &mut LibraryWriter<'a>) -> Result<HashSet<Uuid>> {
    let mut changed = HashSet::new();
    // A project's own asset overrides an internal one of the same uuid.
    let internal =
        internal_assets().iter().filter(|asset| database.get(asset.uuid).is_some_and(|used| used.is_internal));
    for asset in database.assets().chain(internal).filter(|asset| !asset.is(AssetType::Script)) {
        // A damaged asset has been reported among the problems.
        let Ok(text) = &asset.text else { continue };
        let sharded_path = format!("imports/{}", asset.uuid.sharded_path());
        let mut parts = vec![(format!("{sharded_path}.json"), FileContent::Bytes(text.as_bytes().into()))];
        if let Some(native) = &asset.native
            && let Some(suffix) = asset.document()?.native_suffix()
        {
            parts.push((sharded_path + &suffix, FileContent::CopyOf(native)));
        }
        for (name, content) in parts {
            // A library that Creator made has the editor's real internal assets, which are better than substitutes.
            if asset.is_internal && writer.keep_foreign(&name) {
                continue;
            }
            if writer.add(name, content)? {
                changed.insert(asset.parent_asset.unwrap_or(asset.uuid));
            }
        }
    }
    Ok(changed)
}

/// Returns the problems that are only missing files, which do not stop an import or a build. Any other is an error.
pub(super) fn fail_unless_missing(problems: Vec<Problem>) -> Result<Vec<Problem>> {
    let problems = problems.into_iter().map(|problem| match problem {
        Problem::Damaged(error) if error.kind() != ErrorKind::NotFound => Err(error),
        Problem::Doubled { .. } => Err(Error::new(ErrorKind::Malformed, problem)),
        Problem::Missing { .. } | Problem::Damaged(_) => Ok(problem),
    });
    problems.collect()
}

/// If the records cannot be read, every file merely counts as imported.
fn read_records(file: &Path) -> BTreeMap<Uuid, MtimeRecord> {
    let by_text =
        fs::read_to_string(file).ok().and_then(|text| parse_json::<BTreeMap<String, MtimeRecord>>(&text).ok());
    by_text.into_iter().flatten().filter_map(|(uuid, record)| Some((Uuid::parse(&uuid)?, record))).collect()
}
