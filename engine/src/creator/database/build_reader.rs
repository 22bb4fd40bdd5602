//! Reading a build into the database: one of marshlight's, or one of Creator's with or without asset bundles.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Value, json};

use super::{AssetDatabase, AssetInfo, AssetType, Source, compact, under_resources, without_extension};
use crate::base::{Error, ErrorKind, Place, Result};
use crate::creator::Uuid;
use crate::creator::document::IMAGE_EXTENSIONS;
use crate::creator::lenient::Lenient;
use crate::creator::project::read_json;
use crate::creator::warnings::Warnings;
use crate::io::{FileSystem, Json, Limits, Listing, Location, extension_of};

/// The version of the `marshlight` section that a build adds to Creator's `settings.js`.
pub(in crate::creator) const BUILD_FORMAT_VERSION: usize = 1;

/// The documents and native files found in folders that are laid out as `UU/UUID…`. Any hash or extension after the
/// uuid is ignored.
#[derive(Default)]
pub(super) struct AssetFiles {
    pub(super) documents: BTreeMap<Uuid, Location>,
    pub(super) natives: HashMap<Uuid, Location>,
}

impl AssetFiles {
    /// Adds the files under `folder`. If an asset has several native files, an image is preferred.
    pub(super) fn add(&mut self, listing: &Listing, folder: &str, has_documents: bool) {
        for (path, listed) in listing.iter().filter(|(_, listed)| !listed.is_folder) {
            let Some((_, name)) = path.strip_prefix(folder).and_then(|rest| rest.split_once('/')) else { continue };
            let Some(uuid) = name.split(['.', '/']).next().and_then(Uuid::parse) else { continue };
            let extension = extension_of(&listed.location.path);
            if has_documents && extension == "json" && !name.contains('/') {
                self.documents.insert(uuid, listed.location.clone());
            } else if !self.natives.contains_key(&uuid) || IMAGE_EXTENSIONS.contains(&&*extension) {
                self.natives.insert(uuid, listed.location.clone());
            }
        }
    }
}

/// `settings.js` or a bundle's `config.json`. In both, a number stands for an item of the `uuids` array.
#[derive(Clone, Copy)]
struct BuildConfig<'a>(Json<'a>);

/// An asset bundle of Creator 2.4.
struct Bundle<'a> {
    name: &'a str,
    config_file: &'a Location,
    config: Value,
}

impl BuildConfig<'_> {
    /// The uuid that `key` spells out, or gives the index of.
    fn uuid_of(self, key: &str) -> Option<Uuid> {
        // Eight digits or more are a short id, even if none of them is a letter.
        if key.len() < 8
            && let Ok(index) = key.parse()
            && let Some(item) = self.0.get("uuids").item(index)
            && let Some(text) = item.value().as_str()
        {
            return Uuid::parse(text);
        }
        Uuid::parse(key)
    }

    fn find_uuid(self, json: Json<'_>) -> Option<Uuid> {
        self.uuid_of(&json.value().as_str().map_or_else(|| json.value().to_string(), str::to_owned))
    }

    fn uuid(self, json: Json<'_>) -> Result<Uuid> {
        self.find_uuid(json)
            .ok_or_else(|| json.error(format!("{} is neither a uuid nor the index of one", json.value())))
    }

    /// The members of each pack that is listed under `key`. A pack is one JSON file that holds several documents.
    fn packs(self, key: &str) -> Result<BTreeMap<Uuid, Vec<Uuid>>> {
        let packs = self.0.get(key).entries()?.map(|(id, members)| {
            Ok((id.parse().map_err(|error| members.locate(error))?, members.list(|member| self.uuid(member))?))
        });
        packs.collect()
    }
}

impl AssetDatabase {
    pub(super) fn read_build(&mut self, files: &FileSystem) -> Result<()> {
        // Only a build's folders are listed, in case this is something huge, such as a home folder.
        let mut listing = Listing::new();
        for folder in ["src", "res", "assets", "subpackages"] {
            match files.list(&self.folder.join(folder)) {
                Ok(inner) => {
                    listing.extend(inner.into_iter().map(|(path, listed)| (format!("{folder}/{path}"), listed)))
                }
                Err(error) if error.kind() == ErrorKind::NotFound && folder == "src" => break,
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => return Err(error),
            }
        }
        let Some(file) = files_matching(&listing, "src/settings.", ".js").next() else {
            let cause = match files_matching(&listing, "src/settings.", ".json").next() {
                Some(_) => "this is a build of Cocos Creator 3.x; only 1.x and 2.x are read",
                None if files.exists(&self.folder) => "this has no project.json, uuid-to-mtime.json or src/settings.js",
                None => "there is no such folder",
            };
            return Err(Error::new(ErrorKind::Unsupported, cause).in_file(&self.folder));
        };
        let settings = parse_settings(&file.read(&self.limits)?.unicode_text(), &self.limits)
            .map_err(|error| error.in_file(&file.path))?;
        let mut bundles = Vec::new();
        for (path, listed) in listing.iter() {
            if let Some((name, file_name)) = path.strip_prefix("assets/").and_then(|rest| rest.split_once('/'))
                && file_name.starts_with("config.")
                && file_name.ends_with(".json")
            {
                let config_file = &listed.location;
                bundles.push(Bundle { name, config_file, config: read_json(config_file, &self.limits)? });
            }
        }

        let config = BuildConfig(Json::new(&settings));
        let mut asset_files = AssetFiles::default();
        asset_files.add(&listing, "res/import/", true);
        asset_files.add(&listing, "res/raw-assets/", false);
        for (name, _) in config.0.get("subpackages").entries().into_iter().flatten() {
            asset_files.add(&listing, &format!("subpackages/{name}/raw-assets/"), false);
        }
        self.packs.extend(config.packs("packedAssets").map_err(|error| error.in_file(&file.path))?);
        for Bundle { name, config_file, config } in &bundles {
            asset_files.add(&listing, &format!("assets/{name}/import/"), true);
            asset_files.add(&listing, &format!("assets/{name}/native/"), false);
            let packs = BuildConfig(Json::new(config)).packs("packs");
            self.packs.extend(packs.map_err(|error| error.in_file(&config_file.path))?);
        }
        self.read_documents(&asset_files);
        self.apply_settings(config, &listing, &Warnings::for_file(&file.path))
            .map_err(|error| error.in_file(&file.path))?;
        for Bundle { name, config_file, config } in &bundles {
            self.apply_bundle(name, BuildConfig(Json::new(config)), &Warnings::for_file(&config_file.path));
        }
        let launch_path = config.0.get("launchScene").value().as_str().map(path_of_url);
        let launch_scene = launch_path.and_then(|path| self.assets().find(|asset| asset.path() == Some(path)));
        self.start_scene = launch_scene.map(AssetInfo::uuid);
        self.read_script_names(&listing);
        self.source = Source::Build;
        Ok(())
    }

    fn read_documents(&mut self, asset_files: &AssetFiles) {
        for (&id, file) in &asset_files.documents {
            let content = read_json(file, &self.limits);
            let members = self.packs.get(&id);
            let documents = content.and_then(|content| match members {
                Some(members) => split_pack(content, members.len()),
                None if compact::is_compact(&content) => {
                    compact::expand_single(&content).map(|document| vec![document])
                }
                None => Ok(vec![content]),
            });
            let members = members.cloned().unwrap_or_else(|| vec![id]);
            let mut documents = documents.map(Vec::into_iter);
            for uuid in members {
                let document =
                    documents.as_mut().map(|all| all.next().unwrap_or_default()).map_err(|error| error.clone());
                // An asset may be in several packs. The first copy that is not damaged counts.
                if self.get(uuid).is_none_or(|copy| copy.text.is_err()) {
                    let native = asset_files.natives.get(&uuid).cloned();
                    self.assets
                        .insert(uuid, AssetInfo { native, ..AssetInfo::new(uuid, "", file.path.clone(), document) });
                }
            }
        }
        for (id, members) in self.packs.iter().filter(|(id, _)| !asset_files.documents.contains_key(id)) {
            let file = self.folder.join(format!("{}.json", id.sharded_path()));
            for &uuid in members {
                let missing = Err(Error::new(ErrorKind::NotFound, "this pack is missing from the build"));
                self.assets.entry(uuid).or_insert_with(|| AssetInfo::new(uuid, "", file.clone(), missing));
            }
        }
    }

    /// Takes the assets' paths and the scripts' names from `settings.js`.
    fn apply_settings(&mut self, config: BuildConfig<'_>, listing: &Listing, warnings: &Warnings) -> Result<()> {
        let settings = Lenient::new(config.0, warnings);
        let our_section = settings.get("marshlight");
        if our_section.get("version").number() as usize > BUILD_FORMAT_VERSION {
            return Err(Error::new(ErrorKind::Unsupported, "this was built by a later marshlight"));
        }
        for (uuid, name) in our_section.get("scripts").entries() {
            if let (Some(uuid), Some(name)) = (Uuid::parse(uuid), name.text()) {
                self.script_names.insert(uuid, name.to_owned());
            }
        }
        let has_texture_documents = self.assets().any(|asset| asset.is(AssetType::Texture));
        self.is_creator_1_build = !has_texture_documents && !our_section.is_present();
        for mount in ["assets", "internal"] {
            for (key, row) in settings.get("rawAssets").get(mount).entries() {
                match config.uuid_of(key) {
                    Some(uuid) => self.apply_raw_asset(uuid, row, config, mount, listing),
                    None => row.warn_expected("listed under a uuid"),
                }
            }
        }
        for scene in settings.get("scenes").items() {
            if let Some(url) = scene.get("url").text() {
                self.set_scene_path(url, scene.get("uuid"), config);
            }
        }
        Ok(())
    }

    /// Applies a row of `rawAssets`: a path, a class and whether it is a sub-asset. Before 1.10, an asset that has no
    /// document is known only from its row, and its file is stored under its own path.
    fn apply_raw_asset(
        &mut self,
        uuid: Uuid,
        row: Lenient<'_>,
        config: BuildConfig<'_>,
        mount: &str,
        listing: &Listing,
    ) {
        let Some(path) = row.items().next().and_then(Lenient::text) else { return };
        let is_sub_asset = row.items().nth(2).is_some_and(Lenient::flag);
        let stem = if is_sub_asset { path } else { without_extension(path) };
        let raw = if is_sub_asset { None } else { find_raw_file(listing, &format!("res/raw-{mount}/{path}")) };
        if let Some(file) = raw {
            // The class is a name, or an index into `assetTypes`.
            let class = row.json().item(1).map(|class| {
                class
                    .value()
                    .as_u64()
                    .and_then(|index| config.0.get("assetTypes").item(index as usize))
                    .unwrap_or(class)
            });
            let document = json!({ "__type__": class.map(Json::value), "_name": super::file_name(stem) });
            let asset =
                self.assets.entry(uuid).or_insert_with(|| AssetInfo::new(uuid, "", file.path.clone(), Ok(document)));
            asset.native = Some(file.clone());
        }
        let resource = if raw.is_some() || self.is_creator_1_build { under_resources(stem) } else { Some(stem) };
        if mount == "assets"
            && let Some(asset) = self.assets.get_mut(&uuid)
        {
            asset.resource_path = resource.map(str::to_owned);
        }
    }

    /// Takes the assets' paths from a bundle's config. A bundle other than `resources` acts as a folder of that name.
    fn apply_bundle(&mut self, name: &str, config: BuildConfig<'_>, warnings: &Warnings) {
        let json = Lenient::new(config.0, warnings);
        let folder = if name == "resources" { String::new() } else { format!("{name}/") };
        for (key, row) in json.get("paths").entries() {
            let asset = config.uuid_of(key).and_then(|uuid| self.assets.get_mut(&uuid));
            if let Some((asset, path)) = asset.zip(row.items().next().and_then(Lenient::text)) {
                asset.resource_path = Some(format!("{folder}{path}"));
            }
        }
        for (url, scene) in json.get("scenes").entries() {
            self.set_scene_path(url, scene, config);
        }
    }

    fn set_scene_path(&mut self, url: &str, id: Lenient<'_>, config: BuildConfig<'_>) {
        match config.find_uuid(id.json()) {
            Some(uuid) => {
                if let Some(scene) = self.assets.get_mut(&uuid) {
                    scene.set_path(path_of_url(url));
                }
            }
            None => id.warn_expected("a uuid or the index of one"),
        }
    }

    /// Finds the scripts' names in Creator's bundled code, where each script starts with
    /// `cc._RF.push(module, "UUID", "NAME")`.
    fn read_script_names(&mut self, listing: &Listing) {
        let is_code =
            |path: &str| (path.starts_with("src/project.") || path.contains("/index.")) && path.ends_with(".js");
        for (_, entry) in listing.iter().filter(|(path, _)| is_code(path)) {
            let Ok(file) = entry.location.read(&self.limits) else { continue };
            for call in file.text().split("_RF.push(").skip(1) {
                let mut quoted = call.split(')').next().unwrap_or_default().split(['"', '\'']).skip(1).step_by(2);
                if let Some(uuid) = quoted.next().and_then(Uuid::parse)
                    && let Some(name) = quoted.next()
                {
                    self.script_names.insert(uuid, name.to_owned());
                }
            }
        }
    }
}

/// The files whose paths start with `prefix` and end with `suffix`. A build may put a hash between the two.
fn files_matching<'a>(
    listing: &'a Listing,
    prefix: &str,
    suffix: &str,
) -> impl Iterator<Item = &'a Location> + use<'a> {
    let prefix = prefix.to_owned();
    let suffix = suffix.to_owned();
    let with_prefix = listing.range(prefix.clone()..).take_while(move |(path, _)| path.starts_with(&prefix));
    with_prefix.filter(move |(path, _)| path.ends_with(&suffix)).map(|(_, entry)| &entry.location)
}

/// The file at `path`, or else the one that has a hash before its extension.
fn find_raw_file<'a>(listing: &'a Listing, path: &str) -> Option<&'a Location> {
    if let Some(entry) = listing.get(path) {
        return Some(&entry.location);
    }
    let stem = without_extension(path);
    files_matching(listing, &format!("{stem}."), &path[stem.len()..]).next()
}

fn path_of_url(url: &str) -> &str {
    url.strip_prefix("db://assets/").unwrap_or(url)
}

/// The object that `settings.js` assigns. That object is JSON5, once a minifier's `!0` and `!1` are spelled out.
fn parse_settings(script: &str, limits: &Limits) -> Result<Value> {
    let start = script.find('{').ok_or_else(|| Error::malformed(Place::Line(1), "this assigns no object"))?;
    // Blank lines in front keep the line numbers of errors right.
    let mut literal = "\n".repeat(script[..start].matches('\n').count());
    let mut letters = script[start..].chars();
    let mut depth = 0;
    let mut quote = None;
    while (depth > 0 || literal.trim().is_empty())
        && let Some(letter) = letters.next()
    {
        match (quote, letter) {
            (None, '!') => {
                literal += if letters.next() == Some('0') { "true" } else { "false" };
                continue;
            }
            // Comments are dropped, because a bracket or a quote in one would upset the count of depth.
            (None, '/') if letters.as_str().starts_with(['/', '*']) => {
                let is_block = letters.next() == Some('*');
                let text = letters.as_str();
                let parts = if is_block {
                    text.split_once("*/")
                } else {
                    text.find(['\r', '\n']).map(|end| text.split_at(end))
                };
                let (comment, rest) = parts.unwrap_or_default();
                literal.extend(comment.matches('\n').chain([" "]));
                letters = rest.chars();
                continue;
            }
            (None, '{' | '[') => depth += 1,
            (None, '}' | ']') => depth -= 1,
            (None, '"' | '\'') => quote = Some(letter),
            (Some(open), _) if open == letter => quote = None,
            _ => {}
        }
        literal.push(letter);
        if letter == '\\'
            && let Some(escaped) = letters.next()
        {
            literal.push(escaped);
        }
        limits.check_nesting(depth)?;
    }
    json5::from_str(&literal).map_err(|error| Error::new(ErrorKind::Malformed, error))
}

/// The `count` documents of a pack. A pack of textures holds only their `content` strings, joined by `|`.
fn split_pack(pack: Value, count: usize) -> Result<Vec<Value>> {
    let documents = match pack {
        _ if compact::is_compact(&pack) => compact::expand_pack(&pack)?,
        Value::Array(documents) => documents,
        _ => {
            let contents = Json::new(&pack).get("data").text()?.split('|');
            contents.map(|content| json!({ "__type__": pack.get("type"), "content": content })).collect()
        }
    };
    let cause = || format!("this pack holds {} assets, where the settings list {count}", documents.len());
    if documents.len() == count { Ok(documents) } else { Err(Error::new(ErrorKind::Malformed, cause())) }
}
