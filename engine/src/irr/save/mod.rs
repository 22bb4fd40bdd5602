//! Saving a scene: list its nodes, serialize each to a record, and write the records. The file is touched only after
//! all of that has succeeded.

mod node_list;
mod serializer;

use std::path::Path;

use super::SaveContext;
use super::format::source_file::encode_scene_text;
use super::format::writer::Writer;
use super::models::{links, show_base_poses};
use crate::base::Result;
use crate::io::OutputFile;
use crate::scene::SceneManager;
use node_list::{ListedNode, nodes_to_save};
use serializer::Serializer;

impl SceneManager {
    /// Writes the scene as an Irrlicht `.irr` file. That covers the 3D nodes in their current state, with their
    /// materials, animators and user data, and the ambient light, fog and active camera. Models are referred to by path,
    /// with what was changed in them. Meshes, textures and height maps are referred to by path, or stored in the file
    /// if they have none. Anything unknown in a loaded file is written back.
    ///
    /// The file that is replaced is the one that [`load_scene`](Self::load_scene) finds by `path`, which may be in an
    /// added folder. [Transient](crate::scene::SceneNode::set_transient) nodes are left out. So is code, with a
    /// logged warning: closures, actions, listeners, schedules and callbacks.
    ///
    /// # Errors
    /// A node holds data that cannot be saved: it is a sprite layer, or has a type of your own with no
    /// [saver](Self::add_node_saver). The file would not load within the [`Limits`](crate::io::Limits). The file is
    /// read-only, embedded or archived, or cannot be written. A saver failed, the device is closed, or an animator or
    /// a node of the scene is [`Busy`](crate::base::ErrorKind::Busy). Any earlier file of that name is then as it was.
    #[doc(alias = "saveScene")]
    pub fn save_scene(&self, path: impl AsRef<Path>) -> Result<()> {
        self.services.driver.ensure_open()?;
        let path = self.services.files.locate_for_writing(path.as_ref())?;
        let _base_poses = show_base_poses(self.root());
        let mut context = SaveContext::new(self, &path);
        let mut bytes = serialize_scene(&mut context).map_err(|error| error.in_file(&path))?;
        // Only a saver knows which nodes its animator refers to, and a further record renumbers those after it.
        let referenced_parts = context.referenced_parts.take();
        if !referenced_parts.is_empty() {
            context = SaveContext::new(self, &path);
            context.referenced_parts.replace(referenced_parts);
            bytes = serialize_scene(&mut context).map_err(|error| error.in_file(&path))?;
        }
        OutputFile::write(&path, &bytes)?;
        context.log_warnings();
        Ok(())
    }
}

fn serialize_scene(context: &mut SaveContext<'_>) -> Result<Vec<u8>> {
    let nodes = nodes_to_save(context)?;
    context.record_indices = nodes.iter().map(|entry| entry.node.grab()).zip(0..).collect();
    context.model_members = links::members_of(nodes.iter().map(|entry| &entry.node));
    let serializer = Serializer::new(context, &nodes);
    let mut writer = Writer::default();
    for ListedNode { node, depth, part_index } in &nodes {
        context.set_current_node(node);
        let record = match part_index {
            _ if *depth == 0 => serializer.scene_record(node)?,
            Some(index) => serializer.part_record(node, *index)?,
            None => serializer.node_record(node)?,
        };
        context.check()?;
        for attributes in [&record.attributes].into_iter().chain(&record.materials).chain(&record.animators) {
            attributes.ensure_readable().map_err(|cause| context.cannot_save(cause))?;
        }
        writer.add(*depth, &record);
    }
    let files = &context.scene().services.files;
    let text = writer.finish(&context.stored.finish());
    let bytes = encode_scene_text(&text, &serializer.undecoded_files.borrow(), files.encoding())?;
    context.set_current_node(context.scene().root());
    context.charge(|_| files.limits().check_file_bytes(bytes.len() as u64))?;
    Ok(bytes)
}
