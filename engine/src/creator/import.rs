//! From `assets/` to `library/`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::database::{RECORD_FILE, stand_ins};
use super::project::{Project, SourceFile, source_paths};
use super::{AssetDatabase, AssetInfo, AssetType, Problem, Uuid};
use crate::base::{Error, ErrorKind, Result};
use crate::io::{FileSystem, Limits, Listing, OutputFile, modified_ms, parse_json};

/// Says that the library is ours and how many files it has, so that one which has lost some is noticed.
const SEAL_FILE: &str = "marshlight.json";
const LIBRARY_VERSION: u32 = 1;

/// What [`import`] did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ImportSummary {
    /// Files that were new or had changed.
    pub imported: usize,
    /// Files that were skipped.
    pub unchanged: usize,
    /// Metas that were made or brought up to date.
    pub metas_written: usize,
    /// The assets that are missing. They are only looked for if something has changed.
    pub problems: Vec<Problem>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Record {
    asset: u64,
    meta: u64,
    relative_path: String,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Seal {
    version: u32,
    files: usize,
}

/// Makes the metas that a project lacks, and brings its `library/` up to date. No uuid changes, and no key of a meta
/// is lost. All is read before anything is written, and each file is replaced whole.
///
/// # Errors
/// The folder is no 1.x or 2.x project, a file is damaged, two files have one uuid, or something cannot be written.
pub fn import(files: &FileSystem, project: impl AsRef<Path>) -> Result<ImportSummary> {
    let listing = Project::list(files, project.as_ref())?;
    let folder = files.locate(&project.as_ref().join("project.json"))?.path.with_file_name("");
    let library = folder.join("library");
    let stored = stored_files(&library.join("imports"));
    let records: BTreeMap<String, Record> = read_back(&library.join(RECORD_FILE)).unwrap_or_default();
    let seal: Option<Seal> = read_back(&library.join(SEAL_FILE));
    let by_path: HashMap<&str, &Record> = records.values().map(|record| (&*record.relative_path, record)).collect();
    let is_unchanged = |path: &str| {
        by_path.get(path).is_some_and(|was| **was == record_of(path, &listing))
            && seal.as_ref().is_some_and(|it| it.version == LIBRARY_VERSION)
    };
    let is_file = |path: &&str| listing.get(*path).is_none_or(|listed| !listed.is_folder);
    let (changed, unchanged): (Vec<_>, Vec<_>) = source_paths(&listing).partition(|path| !is_unchanged(path));
    let count = |paths: &[&str]| paths.iter().copied().filter(is_file).count();
    let mut summary =
        ImportSummary { imported: count(&changed), unchanged: count(&unchanged), ..ImportSummary::default() };
    if changed.is_empty()
        && unchanged.len() == records.len()
        && seal.as_ref().is_some_and(|it| it.files == stored.len())
    {
        return Ok(summary);
    }

    let mut project = Project::from_listing(files, &folder, &listing)?;
    let has_changed = |path: &str, file: &SourceFile| {
        by_path.get(path).map_or_else(|| file.has_other_size(), |was| was.asset != file.modified_ms())
    };
    project.complete_metas(|_| Uuid::random(), has_changed);
    let database = AssetDatabase::of_project(&project);
    summary.problems = only_missing(database.problems())?;

    // A meta never holds a new uuid before that is on disk, or an interruption would leave it leading nowhere.
    let (mut records, mut sources) = (BTreeMap::new(), Vec::from_iter(&project.files));
    sources.sort_by_key(|(_, file)| file.refers_to_others());
    for (path, file) in sources {
        let mut record = record_of(path, &listing);
        if file.is_meta_edited {
            let meta = PathBuf::from(format!("{}.meta", project.disk_path(path).display()));
            OutputFile::write(&meta, format!("{:#}", file.meta).as_bytes())?;
            (record.meta, summary.metas_written) = (modified_ms(&fs::metadata(meta)?), summary.metas_written + 1);
        }
        records.extend(file.uuid().map(|uuid| (uuid, record)));
    }
    let mut shelver = Shelver { folder: library.join("imports"), stale: stored, count: 0, limits: project.limits };
    for asset in database.assets().chain(stand_ins()).filter(|asset| !asset.is(AssetType::Script)) {
        let source = asset.holder.and_then(|holder| database.get(holder)).unwrap_or(asset);
        // These hold something of other files.
        let is_derived =
            [AssetType::BitmapFont, AssetType::SkeletonData, AssetType::Particles].contains(&asset.asset_type());
        shelver.shelve(
            asset,
            !is_derived && source.path().is_some_and(|path| is_unchanged(path) && !project.files[path].is_meta_edited),
        )?;
    }
    // Last, so that what an interrupted import has left undone is done by the next.
    OutputFile::write(&library.join(RECORD_FILE), &serde_json::to_vec_pretty(&records).unwrap_or_default())?;
    shelver
        .stale
        .iter()
        .try_for_each(|file| fs::remove_file(file).map_err(|error| Error::from(error).in_file(file)))?;
    let seal = Seal { version: LIBRARY_VERSION, files: shelver.count };
    OutputFile::write(&library.join(SEAL_FILE), &serde_json::to_vec(&seal).unwrap_or_default()).map(|()| summary)
}

/// Any other problem is an error.
pub(super) fn only_missing(problems: Vec<Problem>) -> Result<Vec<Problem>> {
    let problems = problems.into_iter().map(|problem| match problem {
        Problem::Missing { .. } => Ok(problem),
        Problem::Damaged(error) => Err(error),
        Problem::Doubled { .. } => Err(Error::new(ErrorKind::Malformed, problem)),
    });
    problems.collect()
}

struct Shelver {
    folder: PathBuf,
    /// What was there, and has not been asked for yet.
    stale: HashSet<PathBuf>,
    count: usize,
    limits: Limits,
}

impl Shelver {
    fn shelve(&mut self, asset: &AssetInfo, is_unchanged: bool) -> Result<()> {
        let (text, shelf) = (asset.text.as_ref().map_err(Clone::clone)?, asset.uuid.shelf());
        if let Some(file) = self.place_for(format!("{shelf}.json"), is_unchanged) {
            write_if_different(&file, text.as_bytes())?;
        }
        if let Some(native) = &asset.native
            && let Some(file) =
                asset.document()?.native_suffix().and_then(|suffix| self.place_for(shelf + &suffix, is_unchanged))
        {
            write_if_different(&file, native.read(&self.limits)?.bytes())?;
        }
        Ok(())
    }

    /// `None` if what is there will do.
    fn place_for(&mut self, name: String, is_unchanged: bool) -> Option<PathBuf> {
        let file = self.folder.join(name);
        self.count += 1;
        (!(self.stale.remove(&file) && is_unchanged)).then_some(file)
    }
}

fn write_if_different(file: &Path, bytes: &[u8]) -> Result<()> {
    if fs::read(file).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    file.parent().map_or(Ok(()), fs::create_dir_all).map_err(|error| Error::from(error).in_file(file))?;
    OutputFile::write(file, bytes)
}

/// A folder's own time is left out, since it changes as metas are written into it.
fn record_of(path: &str, listing: &Listing) -> Record {
    let time_of =
        |path: &str| listing.get(path).filter(|listed| !listed.is_folder).map_or(0, |listed| listed.modified_ms);
    Record { asset: time_of(path), meta: time_of(&format!("{path}.meta")), relative_path: path.to_owned() }
}

fn stored_files(folder: &Path) -> HashSet<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).collect()
}

/// A record that cannot be read only means that everything is imported again.
fn read_back<T: serde::de::DeserializeOwned>(file: &Path) -> Option<T> {
    parse_json(&fs::read_to_string(file).ok()?).ok()
}
