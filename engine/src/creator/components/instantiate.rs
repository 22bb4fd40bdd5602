//! Instantiating a scene or a prefab: making its nodes and their Creator components.
//!
//! A *stub* is a node that is kept in sync with a prefab, and was saved with only its name, position and rotation. The
//! prefab is instantiated in its place. A failure or a panic leaves no node behind.

use std::collections::HashMap;
use std::rc::Rc;

use super::behaviour::Phase;
use super::classes::{add_node, create_behaviour};
use super::component_list::ComponentList;
use super::node_properties::{apply_node_properties, apply_stub_properties};
use super::property_reader::PropertyReader;
use super::runtime::schedule;
use super::{Component, particles, sprite};
use crate::base::{DeferredPanic, Error, ErrorKind, Handle, Rect, Result, Vec3};
use crate::creator::assets::{Content, Loader};
use crate::creator::document::{Document, SerializedNode, class_of, node_path, referenced_uuid};
use crate::creator::lenient::Lenient;
use crate::creator::resolver::Resolver;
use crate::creator::warnings::Warnings;
use crate::creator::{Asset, AssetType, Properties, Uuid};
use crate::io::Json;
use crate::scene::{SceneManager, SceneNode};

/// Each round of layout settles one more level of nested layouts.
const MAX_LAYOUT_ROUNDS: usize = 16;

/// The uuid of the editor's `builtin-2d-gray-sprite`.
const GREY_MATERIAL: &str = "3a7bb79f-32fd-422e-ada2-96f518fed422";

struct Instantiator {
    loader: Rc<Loader>,
    /// Every component made so far. Each file's are in tree order, after those of the prefabs that its stubs stand for.
    components: Vec<Handle<Component>>,
    node_count: usize,
    expanded_sizes: HashMap<Uuid, ExpandedSize>,
}

/// The size of a scene or a prefab once all its stubs are replaced by their prefabs.
#[derive(Clone, Copy)]
struct ExpandedSize {
    nodes: usize,
    bytes: u64,
}

/// A component that lays nodes out.
struct LayoutItem<'a> {
    phase: Phase,
    component: &'a Component,
    node: SceneNode,
}

/// What layout can change in a node.
#[derive(PartialEq)]
struct NodeLayout {
    position: Vec3,
    content_box: Rect,
}

/// Adds a prefab's root as a child of `parent`, or makes `parent` itself a scene's root. Returns that root.
pub(in crate::creator) fn instantiate(asset: &Handle<Asset>, parent: &SceneNode) -> Result<SceneNode> {
    let no_device = || Error::new(ErrorKind::InvalidCall, "a prefab needs a parent that has a device");
    let scene = parent.scene_manager().ok_or_else(no_device)?;
    let sequence_before = parent.link_sequence();
    scene.services.driver.ensure_open()?;
    let mut instantiator = Instantiator {
        loader: Rc::clone(&asset.loader),
        components: Vec::new(),
        node_count: 0,
        expanded_sizes: HashMap::new(),
    };
    let mut panic = DeferredPanic::default();
    let root = panic.catch(|| instantiator.run(asset, parent, &scene));
    // Cleans up after an error, and after a panic in a script's `create`.
    if !matches!(root, Some(Ok(_))) {
        panic.catch(|| parent.remove_children_linked_after(sequence_before));
    }
    panic.resume();
    let root = root.unwrap_or_else(|| Err(Error::new(ErrorKind::InvalidCall, "one of its scripts has panicked")));
    root.map_err(|error| error.in_file(&asset.info().file))
}

impl Instantiator {
    fn run(&mut self, asset: &Handle<Asset>, parent: &SceneNode, scene: &SceneManager) -> Result<SceneNode> {
        let root = self.add_tree(asset, parent, 0)?;
        // Scripts are created last, so that they find the built-in components applied and laid out.
        let (built_in, scripts): (Vec<_>, Vec<_>) =
            self.components.iter().partition(|component| component.has_behaviour());
        for component in &built_in {
            component.initialize()?;
        }
        let triangles = built_in.iter().map(|component| particles::max_triangles_of(component));
        self.loader.database.limits.check_generated_triangles(triangles.fold(0, u64::saturating_add))?;
        self.run_layout_until_stable();
        for component in scripts {
            component.initialize()?;
        }
        schedule(scene, &self.components);
        Ok(root)
    }

    /// Makes the nodes and components of one file. `depth` counts the stubs that led to that file.
    fn add_tree(&mut self, asset: &Handle<Asset>, parent: &SceneNode, depth: usize) -> Result<SceneNode> {
        let Content::NodeTree(document) = &asset.content else { return Err(asset.type_mismatch("prefab")) };
        let serialized_nodes = document.nodes(&asset.warnings)?;
        let loader = Rc::clone(&self.loader);
        let limits = loader.database.limits;
        self.node_count += serialized_nodes.len();
        limits.check_nesting(depth)?;
        limits.check_nodes(self.node_count)?;
        let load = |uuid| loader.load_reference(uuid);
        let mut resolver = Resolver::new(document, &load, limits, &asset.warnings);
        // Until a node has been made, a reference to it or to one of its components is null.
        for serialized in &serialized_nodes {
            bind_references(&mut resolver, serialized, None);
        }

        let mut nodes: Vec<SceneNode> = Vec::with_capacity(serialized_nodes.len());
        let mut stub_indices = Vec::new();
        for (index, serialized) in serialized_nodes.iter().enumerate() {
            let parent = serialized.parent.map_or(parent, |index| &nodes[index]);
            let node = if index == 0 && asset.info().is(AssetType::Scene) {
                parent.set_name(asset.info().name());
                parent.grab()
            } else if let Some(prefab) = self.prefab_of_stub(document, &serialized_nodes, index, &asset.warnings)? {
                if stub_indices.is_empty() {
                    self.check_expanded_size(asset, depth)?;
                }
                stub_indices.push(index);
                let root =
                    self.add_tree(&prefab, parent, depth + 1).map_err(|error| error.in_file(&prefab.info().file))?;
                let properties = resolver.properties(serialized.json)?;
                apply_stub_properties(&root, PropertyReader::new(&properties, "cc.Node", &root, &asset.warnings));
                root
            } else {
                let properties = resolver.properties(serialized.json)?;
                let node = add_node(parent, serialized, &mut resolver).map_err(|error| {
                    Error::new(error.kind(), format!("the node {:?}: {error}", node_path(&serialized_nodes, index)))
                })?;
                apply_node_properties(&node, PropertyReader::new(&properties, "cc.Node", &node, &asset.warnings));
                node
            };
            bind_references(&mut resolver, serialized, Some(&node));
            nodes.push(node);
        }

        for (index, (serialized, node)) in serialized_nodes.iter().zip(&nodes).enumerate() {
            if stub_indices.binary_search(&index).is_err() {
                let create = |&json| self.create_component(json, node, &mut resolver, &asset.warnings);
                let components = serialized.components.iter().map(create).collect::<Result<Vec<_>>>()?;
                self.components.extend_from_slice(&components);
                node.insert_component(ComponentList::new(components, asset));
            }
        }
        Ok(nodes.swap_remove(0))
    }

    /// A few prefabs inside each other can expand to any size, so that is checked against the limits before any is
    /// made.
    fn check_expanded_size(&mut self, asset: &Handle<Asset>, depth: usize) -> Result<ExpandedSize> {
        if let Some(&size) = self.expanded_sizes.get(&asset.info().uuid()) {
            return Ok(size);
        }
        let Content::NodeTree(document) = &asset.content else { return Err(asset.type_mismatch("prefab")) };
        let serialized_nodes = document.nodes(&asset.warnings)?;
        let limits = self.loader.database.limits;
        limits.check_nesting(depth)?;
        let mut size = ExpandedSize { nodes: serialized_nodes.len(), bytes: document.approximate_bytes() };
        for index in 0..serialized_nodes.len() {
            if let Some(prefab) = self.prefab_of_stub(document, &serialized_nodes, index, &asset.warnings)? {
                let inner =
                    self.check_expanded_size(&prefab, depth + 1).map_err(|error| error.in_file(&prefab.info().file))?;
                size.nodes = size.nodes.saturating_add(inner.nodes);
                size.bytes = size.bytes.saturating_add(inner.bytes);
                limits.check_nodes(size.nodes)?;
                limits.check_unpacked_bytes(size.bytes)?;
            }
        }
        self.expanded_sizes.insert(asset.info().uuid(), size);
        Ok(size)
    }

    /// The prefab that the node at `index` stands for, if that node is a stub.
    fn prefab_of_stub(
        &self,
        document: &Document,
        serialized_nodes: &[SerializedNode<'_>],
        index: usize,
        warnings: &Warnings,
    ) -> Result<Option<Handle<Asset>>> {
        let serialized = &serialized_nodes[index];
        let prefab_info = document.resolve_id(serialized.json.get("_prefab"))?;
        let has_children = serialized_nodes.get(index + 1).is_some_and(|next| next.parent == Some(index));
        let is_stub = index > 0
            && serialized.components.is_empty()
            && !has_children
            && Lenient::new(prefab_info, warnings).get("sync").flag()
            && std::ptr::eq(document.resolve_id(prefab_info.get("root"))?.value(), serialized.json.value());
        if !is_stub {
            return Ok(None);
        }
        let asset = referenced_uuid(prefab_info.get("asset")).and_then(|uuid| self.loader.load_reference(uuid));
        if asset.as_ref().is_some_and(|asset| !asset.info().is(AssetType::Prefab)) {
            Lenient::new(prefab_info, warnings).get("asset").warn_expected("a prefab");
            return Ok(None);
        }
        Ok(asset)
    }

    fn create_component<'a>(
        &self,
        json: Json<'a>,
        node: &SceneNode,
        resolver: &mut Resolver<'a>,
        warnings: &Rc<Warnings>,
    ) -> Result<Handle<Component>> {
        let class = class_of(json);
        let mut properties = resolver.properties(json)?;
        let materials: Vec<_> =
            Lenient::new(json, warnings).get("_materials").items().filter_map(Lenient::uuid).collect();
        if !materials.is_empty() && create_behaviour(class).is_some() {
            self.apply_materials(&materials, class, &mut properties, node, warnings);
        }
        Ok(Component::new(class, properties, node, &self.loader, warnings))
    }

    /// Turns a sprite's grey material into its `state` property, and warns of custom materials.
    fn apply_materials(
        &self,
        materials: &[Uuid],
        class: &str,
        properties: &mut Properties,
        node: &SceneNode,
        warnings: &Warnings,
    ) {
        for &material in materials {
            if class == "cc.Sprite" && material.as_str() == GREY_MATERIAL {
                Rc::make_mut(&mut properties.0).insert("state".into(), sprite::GREY_STATE.into());
            } else if let Some(info) = self.loader.database.get(material)
                // A project lacks the editor's built-in materials, and a build has them under their names.
                && !info.name().starts_with("builtin-")
            {
                let problem = format!("materials are not supported, so it is drawn without {}", info.display_name());
                PropertyReader::new(properties, class, node, warnings).warn(&problem);
            }
        }
    }

    /// Runs Canvas, Widget, Layout and Camera until no node moves, so that a new prefab is laid out before its first
    /// frame.
    fn run_layout_until_stable(&self) {
        let mut items = Vec::new();
        for component in &self.components {
            if let Some(phase) = component.phase()
                && phase >= Phase::Canvas
                && let Some(node) = component.node.upgrade()
            {
                items.push(LayoutItem { phase, component, node });
            }
        }
        items.sort_by(|a, b| a.phase.cmp(&b.phase).then_with(|| a.node.cmp_tree_order(&b.node)));
        let layout_of =
            |item: &LayoutItem<'_>| NodeLayout { position: item.node.position(), content_box: item.node.content_box() };
        for round in 0..MAX_LAYOUT_ROUNDS {
            let before: Vec<_> = items.iter().map(layout_of).collect();
            for item in &items {
                item.component.run(&item.node);
            }
            if round > 0 && items.iter().map(layout_of).eq(before) {
                return;
            }
        }
    }
}

/// Makes references to a serialized node, and to each of its components, resolve to `node`.
fn bind_references<'a>(resolver: &mut Resolver<'a>, serialized: &SerializedNode<'a>, node: Option<&SceneNode>) {
    for &json in serialized.components.iter().chain([&serialized.json]) {
        resolver.bind_node(json, node);
    }
}
