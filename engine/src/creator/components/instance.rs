//! Making the nodes of a scene or a prefab.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use super::node_properties::{place, place_stub};
use super::stage::{Phase, Stage};
use super::{
    Behaviour, Component, animation, audio_source, button, canvas, label, layout, mask, particles, skeleton, sprite,
    widget,
};
use crate::base::{Error, ErrorKind, Handle, Result};
use crate::creator::assets::{Content, Loader};
use crate::creator::document::{Document, SavedNode, class_of, node_path, script_of, uuid_in};
use crate::creator::resolver::Resolver;
use crate::creator::{Asset, AssetType, Properties, Uuid};
use crate::io::Json;
use crate::scene::SceneNode;

/// Each round settles one more level of nested layouts.
const MOST_ROUNDS: usize = 16;

struct Builder {
    loader: Rc<Loader>,
    stage: Rc<Stage>,
    /// In tree order.
    components: Vec<Handle<Component>>,
    node_count: usize,
    /// What each prefab that a stub stands for comes to.
    sizes: HashMap<Uuid, Size>,
}

#[derive(Clone, Copy)]
struct Size {
    nodes: usize,
    bytes: u64,
}

/// Makes a prefab's root a child of `parent`, or a scene's root `parent` itself, and returns that.
pub(in crate::creator) fn instantiate(asset: &Handle<Asset>, parent: &SceneNode) -> Result<SceneNode> {
    let no_device = || Error::new(ErrorKind::InvalidCall, "a prefab needs a parent that has a device");
    let (scene, mark) = (parent.scene_manager().ok_or_else(no_device)?, parent.arrival_mark());
    let mut builder = Builder {
        loader: Rc::clone(&asset.loader),
        stage: scene.services.extension(),
        components: Vec::new(),
        node_count: 0,
        sizes: HashMap::new(),
    };
    let made = builder.add_tree(asset, parent, 0).and_then(|root| {
        builder.components.iter().try_for_each(|component| component.apply())?;
        let triangles = builder.components.iter().map(|component| particles::triangles_of(component)).sum();
        builder.loader.database.limits.check_generated_triangles(triangles)?;
        builder.settle();
        builder.components.iter().try_for_each(|component| builder.loader.registry.create_script(component))?;
        builder.components.iter().for_each(|component| builder.stage.schedule(&scene, component));
        Ok(root)
    });
    made.inspect_err(|_| parent.remove_children_since(mark)).map_err(|error| error.in_file(&asset.info().file))
}

impl Builder {
    fn add_tree(&mut self, asset: &Handle<Asset>, parent: &SceneNode, depth: usize) -> Result<SceneNode> {
        let Content::Tree(document) = &asset.content else { return Err(asset.is_no("prefab")) };
        let (saved, loader) = (document.nodes()?, Rc::clone(&self.loader));
        let (limits, load) = (loader.database.limits, |uuid| loader.follow(uuid));
        self.node_count += saved.len();
        limits.check_nesting(depth).and(limits.check_nodes(self.node_count))?;
        let mut resolver = Resolver::new(document, &load, limits);
        let all_parts = saved.iter().flat_map(|node| node.components.iter().chain([&node.json]));
        all_parts.for_each(|&json| resolver.bind(json, None));

        let (mut nodes, mut stubs) = (Vec::<SceneNode>::with_capacity(saved.len()), Vec::new());
        for (index, own) in saved.iter().enumerate() {
            let parent = own.parent.map_or(parent, |index| &nodes[index]);
            let node = if index == 0 && asset.info().is(AssetType::Scene) {
                parent.set_name(asset.info().name());
                Ok(parent.grab())
            } else if let Some(prefab) = self.prefab_of_stub(document, &saved, index)? {
                if stubs.is_empty() {
                    self.measure(asset, depth)?;
                }
                stubs.push(index);
                let root = self.add_tree(&prefab, parent, depth + 1);
                let root = root.map_err(|error| error.in_file(&prefab.info().file))?;
                place_stub(&root, &resolver.properties(own.json)?).map(|()| root)
            } else {
                add_node(parent, own, &mut resolver)
                    .and_then(|node| place(&node, &resolver.properties(own.json)?).map(|()| node))
            };
            let node = node.map_err(|error| {
                Error::new(error.kind(), format!("the node {:?}: {error}", node_path(&saved, index)))
            })?;
            own.components.iter().chain([&own.json]).for_each(|&json| resolver.bind(json, Some(&node)));
            nodes.push(node);
        }
        for (index, (own, node)) in saved.iter().zip(&nodes).enumerate() {
            if stubs.binary_search(&index).is_err() {
                let components = own.components.iter().map(|&json| self.component(json, node, &mut resolver));
                let components = components.collect::<Result<Vec<_>>>()?;
                self.components.extend(components.iter().cloned());
                self.stage.enter(node, components, asset);
            }
        }
        Ok(nodes.swap_remove(0))
    }

    /// A few prefabs inside each other can come to any size, so that is worked out before they are made.
    fn measure(&mut self, asset: &Handle<Asset>, depth: usize) -> Result<Size> {
        if let Some(&size) = self.sizes.get(&asset.info().uuid()) {
            return Ok(size);
        }
        let Content::Tree(document) = &asset.content else { return Err(asset.is_no("prefab")) };
        let (saved, limits) = (document.nodes()?, self.loader.database.limits);
        limits.check_nesting(depth)?;
        let mut size = Size { nodes: saved.len(), bytes: document.weight() };
        for index in 0..saved.len() {
            if let Some(prefab) = self.prefab_of_stub(document, &saved, index)? {
                let inner = self.measure(&prefab, depth + 1).map_err(|error| error.in_file(&prefab.info().file))?;
                size = Size {
                    nodes: size.nodes.saturating_add(inner.nodes),
                    bytes: size.bytes.saturating_add(inner.bytes),
                };
                limits.check_nodes(size.nodes).and(limits.check_unpacked_bytes(size.bytes))?;
            }
        }
        self.sizes.insert(asset.info().uuid(), size);
        Ok(size)
    }

    /// A node that is kept in step with a prefab may have been saved as no more than its place.
    fn prefab_of_stub(
        &self,
        document: &Document,
        saved: &[SavedNode<'_>],
        index: usize,
    ) -> Result<Option<Handle<Asset>>> {
        let (own, origin) = (&saved[index], document.follow(saved[index].json.get("_prefab"))?);
        let is_bare = index > 0
            && own.components.is_empty()
            && saved.get(index + 1).is_none_or(|next| next.parent != Some(index));
        let is_stub = is_bare
            && origin.get("sync").flag()?
            && std::ptr::eq(document.follow(origin.get("root"))?.value(), own.json.value());
        Ok(uuid_in(origin.get("asset")).filter(|_| is_stub).and_then(|uuid| self.loader.follow(uuid)))
    }

    fn component<'a>(
        &self,
        json: Json<'a>,
        node: &SceneNode,
        resolver: &mut Resolver<'a>,
    ) -> Result<Handle<Component>> {
        let (class, properties) = (class_of(json), resolver.properties(json)?);
        let component = Handle::new(Component {
            class: class.to_owned(),
            script: script_of(class),
            node: node.downgrade(),
            loader: Rc::clone(&self.loader),
            is_enabled: Cell::new(properties.flag_or("enabled", true)?),
            is_on: Cell::new(false),
            properties: RefCell::new(properties),
            behaviour: RefCell::new(behaviour_of(class)),
        });
        component.set_debug_name(class);
        Ok(component)
    }

    /// As the first frames would.
    fn settle(&self) {
        let phased = self
            .components
            .iter()
            .filter_map(|component| Some((component.phase()?, component, component.node.upgrade()?)));
        let mut placing: Vec<_> = phased.filter(|(phase, ..)| *phase >= Phase::Canvas).collect();
        placing.sort_by_key(|(phase, ..)| *phase);
        let boxes = || placing.iter().map(|(.., node)| (node.position(), node.content_box())).collect::<Vec<_>>();
        for round in 0..MOST_ROUNDS {
            let before = boxes();
            placing.iter().for_each(|(_, component, node)| component.run(node));
            if round > 0 && boxes() == before {
                return;
            }
        }
    }
}

/// Of the kind of its first component that draws.
fn add_node<'a>(parent: &SceneNode, saved: &SavedNode<'a>, resolver: &mut Resolver<'a>) -> Result<SceneNode> {
    for &json in &saved.components {
        let add: fn(&SceneNode, &Properties) -> Result<SceneNode> = match class_of(json) {
            "cc.Sprite" => return Ok(sprite::add(parent)),
            "cc.Label" => return Ok(label::add(parent)),
            "cc.ParticleSystem" => particles::add,
            "sp.Skeleton" => skeleton::add,
            _ => continue,
        };
        return add(parent, &resolver.properties(json)?);
    }
    Ok(parent.add_empty())
}

fn behaviour_of(class: &str) -> Option<Box<dyn Behaviour>> {
    Some(match class {
        "cc.Sprite" => Box::new(sprite::SpriteLook::default()),
        "cc.Label" => Box::new(label::LabelLook::default()),
        "cc.LabelOutline" => Box::new(label::Outline),
        "cc.LabelShadow" => Box::new(label::Shadow),
        "cc.ParticleSystem" => Box::new(particles::Particles::default()),
        "sp.Skeleton" => Box::new(skeleton::SkeletonLook::default()),
        "cc.Mask" => Box::new(mask::Mask::default()),
        "cc.Canvas" => Box::new(canvas::Canvas),
        "cc.Camera" => Box::new(canvas::Camera::default()),
        "cc.Widget" => Box::new(widget::Widget::default()),
        "cc.Layout" => Box::new(layout::Layout::default()),
        "cc.Button" => Box::new(button::Button::default()),
        "cc.BlockInputEvents" => Box::new(button::InputBlock::default()),
        "cc.Animation" => Box::new(animation::Animation::default()),
        "cc.AudioSource" => Box::new(audio_source::AudioSource::default()),
        _ => return None,
    })
}
