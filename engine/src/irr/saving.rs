//! Turning a scene into a file, node by node in tree order.

use std::path::Path;

use super::document::Record;
use super::kept::Kept;
use super::materials::FOG_TYPES;
use super::particles::affectors_start;
use super::savers::Saver;
use super::writer::Writer;
use super::{Attributes, FORMAT_VERSION, SaveContext, animator_savers, material_saving, node_savers};
use crate::base::{Color, Result, Transform, vec2};
use crate::io::OutputFile;
use crate::scene::{Animator, SceneManager, SceneNode, SpriteLayer};

impl SceneManager {
    /// Writes the scene as an Irrlicht `.irr` file: its 3D nodes as they stand now, with their materials, animators and
    /// user data, and its ambient light, fog and active camera. Meshes and textures are named by their paths from the
    /// file's folder. What a loaded file held that the engine does not know is written back.
    ///
    /// Whatever cannot be saved is a logged warning: closures, actions, sprite layers, shaders, meshes and textures
    /// that have no file, and types of your own that have no [saver](Self::add_node_saver).
    ///
    /// # Errors
    /// The file cannot be written, a saver failed, the device is closed, or an animator or a node of the scene is
    /// [`Busy`](crate::base::ErrorKind::Busy). Any earlier file of that name is then as it was.
    #[doc(alias = "saveScene")]
    pub fn save_scene(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        self.services.driver.ensure_open()?;
        let mut context = SaveContext::new(self, path);
        let nodes = nodes_to_save(&context);
        context.numbers = nodes.iter().map(|(node, _)| node.grab()).zip(0..).collect();

        let (saving, mut writer) = (Saving::new(&context), Writer::new(&context));
        for (node, depth) in &nodes {
            context.subject.replace(node.name());
            let record = if *depth == 0 { Ok(scene_record(&context)) } else { saving.record(node) };
            writer.add(*depth, &record.map_err(|error| error.in_file(path))?);
        }
        // A link stays a link, and what it leads to is replaced.
        let target = path.canonicalize().ok().filter(|_| path.is_symlink());
        OutputFile::write(target.as_deref().unwrap_or(path), writer.finish().as_bytes())?;
        context.log_warnings();
        Ok(())
    }
}

/// With their depths, from the root on.
fn nodes_to_save(context: &SaveContext<'_>) -> Vec<(SceneNode, usize)> {
    let (mut nodes, mut waiting) = (Vec::new(), vec![(context.scene().root().grab(), 0)]);
    let is_implied = |node: &SceneNode| Kept::of_node(node).is_implied;
    while let Some((node, depth)) = waiting.pop() {
        context.subject.replace(node.name());
        if node.downcast::<SpriteLayer>().is_some() {
            context.warn("a sprite layer is left out, with all that is in it");
        } else if is_implied(&node) && node.parent().is_some_and(|parent| Kept::of_node(&parent).recipe.is_some()) {
            if !node.descendants().iter().all(is_implied) {
                context.warn("what was added below a part of a factory's node is left out");
            }
        } else {
            waiting.extend(node.children().into_iter().rev().map(|child| (child, depth + 1)));
            nodes.push((node, depth));
        }
    }
    nodes
}

fn scene_record(context: &SaveContext<'_>) -> Record {
    let (scene, mut attributes) = (context.scene(), Attributes::new());
    let (kept, fog) = (Kept::of_node(scene.root()), scene.fog());
    attributes.set("ml:Version", FORMAT_VERSION);
    attributes.set_for_irrlicht("Name", "");
    attributes.set_for_irrlicht("Id", -1);
    attributes.set("AmbientLight", scene.ambient_light());
    attributes.set_choice("FogType", &FOG_TYPES, fog.fog_type);
    attributes.set("FogColor", fog.color);
    attributes.set("FogStart", fog.start);
    attributes.set("FogEnd", fog.end);
    attributes.set("FogDensity", fog.density);
    attributes.set_for_irrlicht("FogPixel", true);
    attributes.set("FogRange", fog.by_range);
    kept.restore(context, &kept.unused, &mut attributes);

    if scene.root().transform() != Transform::IDENTITY || !scene.root().animators().is_empty() {
        context.warn("the root's own transform and animators are left out");
    }
    if scene.active_camera().is_some_and(|camera| !context.numbers.contains_key(&*camera)) {
        context.warn("the active camera is left out, because it is not in the scene");
    }
    Record { attributes, user_data: kept.user_data.clone(), ..Record::default() }
}

struct Savers<T> {
    users: Vec<Saver<T>>,
    built_in: Vec<Saver<T>>,
}

impl<T: Clone + 'static> Savers<T> {
    /// Adds the attributes of the object's own type and returns that type's name, if there is a way to save it.
    fn save(&self, context: &SaveContext<'_>, object: &T, kept: &Kept, to: &mut Attributes) -> Result<Option<String>> {
        let by_user = Saver::run_first(&self.users, context, object, to)?;
        let type_name = match (by_user, &kept.recipe) {
            (Some(type_name), _) => Some(type_name),
            (None, Some(recipe)) => {
                kept.restore(context, recipe, to);
                Some(&*kept.type_name)
            }
            (None, None) => Saver::run_first(&self.built_in, context, object, to)?,
        };
        Ok(type_name.map(str::to_owned))
    }
}

struct Saving<'a> {
    context: &'a SaveContext<'a>,
    nodes: Savers<SceneNode>,
    animators: Savers<Animator>,
}

impl<'a> Saving<'a> {
    fn new(context: &'a SaveContext<'a>) -> Self {
        let nodes = Savers { users: Saver::registered(context.scene()), built_in: node_savers::built_in() };
        let animators = Savers { users: Saver::registered(context.scene()), built_in: animator_savers::built_in() };
        Self { context, nodes, animators }
    }

    fn record(&self, node: &SceneNode) -> Result<Record> {
        let (context, kept, mut attributes) = (self.context, Kept::of_node(node), common_attributes(node));
        let type_name = self.nodes.save(context, node, &kept, &mut attributes)?.unwrap_or_else(|| {
            node.kind_name().inspect(|kind| context.warn(format!("a {kind} has no saver, and becomes an empty node")));
            "empty".to_owned()
        });
        // Whatever followed a particle system's affectors would be read as the last one's.
        let end = if type_name == "particleSystem" { affectors_start(&attributes) } else { attributes.entries.len() };
        let affectors = attributes.entries.split_off(end);
        let is_culled = matches!(&*type_name, "cube" | "sphere" | "mesh" | "octree" | "animatedMesh" | "billBoard");
        attributes.set_for_irrlicht("AutomaticCulling", i32::from(is_culled));
        let materials = material_saving::of_node(context, node, &kept, &mut attributes);
        kept.restore(context, &kept.unused, &mut attributes);
        attributes.entries.extend(affectors);

        if node.skew() != vec2(0.0, 0.0) || node.axis_angles().x != node.axis_angles().y {
            context.warn("a node's skew is left out");
        }
        if node.has_had_callbacks() {
            context.warn("a node's listeners and schedules are left out");
        }
        let (implied, added): (Vec<_>, Vec<_>) =
            node.animators().into_iter().partition(|animator| Kept::of_animator(animator).is_implied);
        // A factory's animator that was passed on to a plain node is not made again there.
        let is_remade = is_other_spelling(&kept.type_name, &type_name, !implied.is_empty());
        let listed = if is_remade { added } else { node.animators() };
        let animators = listed.iter().filter_map(|animator| self.animator(animator).transpose());
        Ok(Record {
            type_name: if is_remade { kept.type_name.clone() } else { type_name },
            attributes,
            materials,
            animators: animators.collect::<Result<_>>()?,
            user_data: kept.user_data.clone(),
            ..Record::default()
        })
    }

    fn animator(&self, animator: &Animator) -> Result<Option<Attributes>> {
        let (context, kept, mut attributes) = (self.context, Kept::of_animator(animator), Attributes::new());
        attributes.set("Type", "");
        let Some(type_name) = self.animators.save(context, animator, &kept, &mut attributes)? else {
            context.warn(match &*animator.type_name() {
                "Animator" => "an animator made from a closure is left out".to_owned(),
                name => format!("an animator is left out, because a {name} has no saver"),
            });
            return Ok(None);
        };
        attributes.set("Type", type_name);
        animator.tag().inspect(|&tag| attributes.set("ml:Tag", tag));
        kept.restore(context, &kept.unused, &mut attributes);
        Ok(Some(attributes))
    }
}

fn common_attributes(node: &SceneNode) -> Attributes {
    let mut attributes = Attributes::new();
    attributes.set("Name", node.name());
    attributes.set("Id", node.id());
    attributes.set("Position", node.position());
    attributes.set("Rotation", node.rotation());
    attributes.set("Scale", node.scale());
    attributes.set("Visible", node.is_visible());
    attributes.set_for_irrlicht("AutomaticCulling", 0);
    attributes.set_unless("ml:Tint", node.tint(), Color::WHITE);
    attributes.set_unless("ml:Opacity", node.opacity(), 1.0);
    attributes.set_unless("ml:Paused", node.is_paused(), false);
    attributes
}

/// Whether loading the type `loaded` gives the node that was saved as `saved`.
fn is_other_spelling(loaded: &str, saved: &str, has_implied_animator: bool) -> bool {
    match (&*loaded.to_lowercase(), saved) {
        ("octtree", "octree") | ("dummytransformation", "empty") => true,
        ("camerafps" | "cameramaya", "camera") => has_implied_animator,
        (loaded, saved) => loaded == saved.to_lowercase(),
    }
}
