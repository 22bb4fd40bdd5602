//! Reading builds: ours, and Creator's with or without bundles.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Value, json};

use super::{AssetDatabase, AssetInfo, AssetType, Source, compact, under_resources, without_extension};
use crate::base::{Error, ErrorKind, Place, Result};
use crate::creator::Uuid;
use crate::creator::document::PICTURE_EXTENSIONS;
use crate::creator::project::read_json;
use crate::io::{FileSystem, Json, Limits, Listing, Location, extension_of};

/// Of what `build` adds to Creator's `settings.js`.
pub(in crate::creator) const FORMAT_VERSION: usize = 1;

/// The files of folders that are laid out as `UU/UUID…`. Whatever hash or extension follows a uuid does not matter.
#[derive(Default)]
pub(super) struct Shelves {
    pub(super) documents: BTreeMap<Uuid, Location>,
    pub(super) natives: HashMap<Uuid, Location>,
}

impl Shelves {
    pub(super) fn add(&mut self, listing: &Listing, folder: &str, has_documents: bool) {
        for (path, listed) in listing.iter().filter(|(_, listed)| !listed.is_folder) {
            let Some((_, name)) = path.strip_prefix(folder).and_then(|rest| rest.split_once('/')) else { continue };
            let Some(uuid) = name.split(['.', '/']).next().and_then(Uuid::parse) else { continue };
            let extension = extension_of(&listed.location.path);
            if has_documents && extension == "json" && !name.contains('/') {
                self.documents.insert(uuid, listed.location.clone());
            } else if !self.natives.contains_key(&uuid) || PICTURE_EXTENSIONS.contains(&&*extension) {
                self.natives.insert(uuid, listed.location.clone());
            }
        }
    }
}

/// `settings.js` or a bundle's config, in which a number stands for an item of `uuids`.
#[derive(Clone, Copy)]
struct Index<'a>(Json<'a>);

impl Index<'_> {
    fn uuid_of(self, key: &str) -> Option<Uuid> {
        let listed = key.parse().ok().filter(|_| key.len() < 8).and_then(|at| self.0.get("uuids").item(at));
        Uuid::parse(listed.and_then(|it| it.value().as_str()).unwrap_or(key))
    }

    fn uuid(self, json: Json<'_>) -> Result<Uuid> {
        let key = json.value().as_str().map_or_else(|| json.value().to_string(), str::to_owned);
        self.uuid_of(&key).ok_or_else(|| json.error(format!("{key} is neither a uuid nor the index of one")))
    }

    fn packs(self, key: &str) -> Result<Vec<(Uuid, Vec<Uuid>)>> {
        let packs = self.0.get(key).entries()?.map(|(id, members)| {
            Ok((id.parse().map_err(|error| members.locate(error))?, members.list(|member| self.uuid(member))?))
        });
        packs.collect()
    }
}

impl AssetDatabase {
    pub(super) fn read_build(&mut self, files: &FileSystem) -> Result<()> {
        // Only these, in case it is somebody's home folder.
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
        let Some((_, file)) = named(&listing, "src/settings.", ".js").next() else {
            let cause = match named(&listing, "src/settings.", ".json").next() {
                Some(_) => "this is a build of Cocos Creator 3.x; only 1.x and 2.x are read",
                None if files.exists(&self.folder) => "this has no project.json, uuid-to-mtime.json or src/settings.js",
                None => "there is no such folder",
            };
            return Err(Error::new(ErrorKind::Unsupported, cause).in_file(&self.folder));
        };
        let settings = parse_settings(&file.read(&self.limits)?.text(), &self.limits)
            .map_err(|error| error.in_file(&file.path))?;
        let bundles = listing.iter().filter_map(|(path, listed)| {
            let (bundle, name) = path.strip_prefix("assets/")?.split_once('/')?;
            (name.starts_with("config.") && name.ends_with(".json")).then_some((bundle, &listed.location))
        });
        let bundles =
            bundles.map(|(name, file)| Ok((name, file, read_json(file, &self.limits)?))).collect::<Result<Vec<_>>>()?;

        let (mut shelves, index) = (Shelves::default(), Index(Json::new(&settings)));
        shelves.add(&listing, "res/import/", true);
        shelves.add(&listing, "res/raw-assets/", false);
        for (name, _) in index.0.get("subpackages").entries().into_iter().flatten() {
            shelves.add(&listing, &format!("subpackages/{name}/raw-assets/"), false);
        }
        self.packs.extend(index.packs("packedAssets").map_err(|error| error.in_file(&file.path))?);
        for (name, file, config) in &bundles {
            shelves.add(&listing, &format!("assets/{name}/import/"), true);
            shelves.add(&listing, &format!("assets/{name}/native/"), false);
            self.packs.extend(Index(Json::new(config)).packs("packs").map_err(|error| error.in_file(&file.path))?);
        }
        self.read_documents(&shelves);
        self.apply_settings(index, &listing).map_err(|error| error.in_file(&file.path))?;
        for (name, file, config) in &bundles {
            self.apply_bundle(name, Index(Json::new(config))).map_err(|error| error.in_file(&file.path))?;
        }
        let launched = index.0.get("launchScene").value().as_str().map(path_of_url);
        self.start_scene = launched.and_then(|path| self.assets().find(|it| it.path() == Some(path)).map(|it| it.uuid));
        self.learn_script_names(&listing);
        self.source = Source::Build;
        Ok(())
    }

    fn read_documents(&mut self, shelves: &Shelves) {
        for (&id, file) in &shelves.documents {
            let (content, members) = (read_json(file, &self.limits), self.packs.get(&id));
            let documents = content.and_then(|content| match members {
                Some(members) => split_pack(content, members.len()),
                None if compact::is_compact(&content) => {
                    compact::expand_single(&content).map(|document| vec![document])
                }
                None => Ok(vec![content]),
            });
            let (members, mut documents) =
                (members.cloned().unwrap_or_else(|| vec![id]), documents.map(Vec::into_iter));
            for uuid in members {
                let document =
                    documents.as_mut().map(|all| all.next().unwrap_or_default()).map_err(|error| error.clone());
                if self.get(uuid).is_none_or(|copy| copy.text.is_err()) {
                    let native = shelves.natives.get(&uuid).cloned();
                    self.assets
                        .insert(uuid, AssetInfo { native, ..AssetInfo::new(uuid, "", file.path.clone(), document) });
                }
            }
        }
        for (id, members) in self.packs.iter().filter(|(id, _)| !shelves.documents.contains_key(id)) {
            let file = self.folder.join(format!("{}.json", id.shelf()));
            let lost = || Err(Error::new(ErrorKind::NotFound, "this pack is missing from the build"));
            members.iter().for_each(|&uuid| {
                _ = self.assets.entry(uuid).or_insert_with(|| AssetInfo::new(uuid, "", file.clone(), lost()))
            });
        }
    }

    fn apply_settings(&mut self, index: Index<'_>, listing: &Listing) -> Result<()> {
        let own = index.0.get("marshlight");
        if own.get("version").count()? > FORMAT_VERSION {
            return Err(Error::new(ErrorKind::Unsupported, "this was built by a later marshlight"));
        }
        for (uuid, name) in own.get("scripts").entries()? {
            self.script_names.insert(uuid.parse()?, name.text()?.to_owned());
        }
        let has_texture_documents = self.assets().any(|asset| asset.is(AssetType::Texture));
        self.is_build_of_version_1 = !has_texture_documents && own.present().is_none();
        for mount in ["assets", "internal"] {
            for (key, row) in index.0.get("rawAssets").get(mount).entries()? {
                let uuid = index.uuid_of(key).ok_or_else(|| row.error("its key is not a uuid"))?;
                self.apply_raw_asset(uuid, row, index, (mount, listing))?;
            }
        }
        index
            .0
            .get("scenes")
            .items()?
            .try_for_each(|scene| self.place_scene(scene.get("url").text()?, index.uuid(scene.get("uuid"))))
    }

    /// Before 1.10, files that have no JSON are known only from these rows, and kept under their own paths.
    fn apply_raw_asset(
        &mut self,
        uuid: Uuid,
        row: Json<'_>,
        index: Index<'_>,
        (mount, listing): (&str, &Listing),
    ) -> Result<()> {
        let path = row.item(0).ok_or_else(|| row.error("this has no path"))?.text()?;
        let is_part = row.item(2).map_or(Ok(false), Json::flag)?;
        let (raw_path, stem) =
            (format!("res/raw-{mount}/{path}"), if is_part { path } else { without_extension(path) });
        let hashed = || {
            named(
                listing,
                &format!("{}.", without_extension(&raw_path)),
                &raw_path[without_extension(&raw_path).len()..],
            )
            .next()
        };
        let raw =
            listing.get(&raw_path).map(|listed| &listed.location).or_else(|| Some(hashed()?.1)).filter(|_| !is_part);
        if let Some(file) = raw {
            let class = row.item(1).map(|class| {
                class.value().as_u64().and_then(|at| index.0.get("assetTypes").item(at as usize)).unwrap_or(class)
            });
            let document = json!({ "__type__": class.map(Json::value), "_name": super::file_name(stem) });
            let asset =
                self.assets.entry(uuid).or_insert_with(|| AssetInfo::new(uuid, "", file.path.clone(), Ok(document)));
            asset.native = Some(file.clone());
        }
        let resource = if raw.is_some() || self.is_build_of_version_1 { under_resources(stem) } else { Some(stem) };
        if let Some(asset) = self.assets.get_mut(&uuid).filter(|_| mount == "assets") {
            asset.resource_path = resource.map(str::to_owned);
        }
        Ok(())
    }

    fn apply_bundle(&mut self, name: &str, index: Index<'_>) -> Result<()> {
        let folder = if name == "resources" { String::new() } else { format!("{name}/") };
        for (key, row) in index.0.get("paths").entries()? {
            let asset = index.uuid_of(key).and_then(|uuid| self.assets.get_mut(&uuid));
            if let Some((asset, path)) = asset.zip(row.item(0)) {
                asset.resource_path = Some(format!("{folder}{}", path.text()?));
            }
        }
        index.0.get("scenes").entries()?.try_for_each(|(url, scene)| self.place_scene(url, index.uuid(scene)))
    }

    fn place_scene(&mut self, url: &str, uuid: Result<Uuid>) -> Result<()> {
        self.assets.entry(uuid?).and_modify(|scene| scene.place_at(path_of_url(url)));
        Ok(())
    }

    /// Each script of Creator's joined code starts with `cc._RF.push(module, "UUID", "NAME")`.
    fn learn_script_names(&mut self, listing: &Listing) {
        let is_code =
            |path: &str| (path.starts_with("src/project.") || path.contains("/index.")) && path.ends_with(".js");
        let files =
            listing.iter().filter(|(path, _)| is_code(path)).filter_map(|(_, it)| it.location.read(&self.limits).ok());
        for file in files {
            for call in file.text().split("_RF.push(").skip(1) {
                let mut quoted = call.split(')').next().unwrap_or_default().split(['"', '\'']).skip(1).step_by(2);
                self.script_names.extend(quoted.next().and_then(Uuid::parse).zip(quoted.next().map(str::to_owned)));
            }
        }
    }
}

fn named<'a>(
    listing: &'a Listing,
    start: &str,
    end: &str,
) -> impl Iterator<Item = (&'a String, &'a Location)> + use<'a> {
    let (start, end) = (start.to_owned(), end.to_owned());
    let begun = listing.range(start.clone()..).take_while(move |(path, _)| path.starts_with(&start));
    begun.filter(move |(path, _)| path.ends_with(&end)).map(|(path, listed)| (path, &listed.location))
}

fn path_of_url(url: &str) -> &str {
    url.strip_prefix("db://assets/").unwrap_or(url)
}

/// The object that the script assigns. It is JSON5, once a minifier's `!0` and `!1` are spelled out.
fn parse_settings(script: &str, limits: &Limits) -> Result<Value> {
    let start = script.find('{').ok_or_else(|| Error::malformed(Place::Line(1), "this assigns no object"))?;
    let (mut literal, mut letters) = ("\n".repeat(script[..start].matches('\n').count()), script[start..].chars());
    let (mut depth, mut quote) = (0, None);
    while let Some(letter) = letters.next().filter(|_| depth > 0 || literal.trim().is_empty()) {
        match (quote, letter) {
            (None, '!') => {
                literal += if letters.next() == Some('0') { "true" } else { "false" };
                continue;
            }
            // A bracket or a quote in a comment would hide the true depth.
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
        literal.extend((letter == '\\').then(|| letters.next()).flatten());
        limits.check_nesting(depth)?;
    }
    json5::from_str(&literal).map_err(|error| Error::new(ErrorKind::Malformed, error))
}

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
