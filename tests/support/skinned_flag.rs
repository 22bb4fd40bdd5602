//! The smallest skinned mesh, made by a mesh loader of the tests' own.

use marshlight::io::File;
use marshlight::mesh::*;

use super::*;

/// A square of side 8 whose top follows `tip`, and whose bottom follows `root`. In ten frames, at ten a second, the clip
/// `right` moves `root` by 20 along X, and `up` moves `tip` by 10 along Y. Its one morph target doubles its width.
struct Flag;

impl IMeshLoader for Flag {
    fn reads_extension(&self, extension: &str) -> bool {
        extension == "flag"
    }

    fn load(&self, _: &File, _: &FileSystem) -> marshlight::Result<MeshData> {
        let corners = [[-4.0, -4.0], [-4.0, 4.0], [4.0, 4.0], [4.0, -4.0]];
        let mut part = MeshPart::new(
            corners.map(|it| Vertex::new(it).with_normal([0.0, 0.0, -1.0])).into(),
            vec![0, 1, 2, 0, 2, 3],
        );
        part.influences =
            [0, 1, 1, 0].into_iter().zip(0..).map(|(binding, vertex)| Influence::new(vertex, binding, 3.0)).collect();
        let mut wider = MorphTarget::default();
        wider.positions = corners.map(|[x, _]| vec3(x, 0.0, 0.0)).into();
        part.morph_targets.push(wider);
        let mut data = MeshData::default();
        let same = Mat4::identity();
        data.parts.push(part);
        data.rig.joints = vec![JointData::new("root".into(), None, same), JointData::new("tip".into(), Some(0), same)];
        data.rig.bindings = vec![Binding::new(0, same), Binding::new(1, same)];
        let slide = |joint, end| {
            vec![Track::new(vec![0.0, 10.0], Keys::Position(joint, vec![Vec3::zero(), end]), Interpolation::Linear)]
        };
        data.rig.animations = vec![slide(0, vec3(20.0, 0.0, 0.0)), slide(1, vec3(0.0, 10.0, 0.0))];
        data.rig.clips = vec![MeshClip::new("right".into(), 0, 0.0, 10.0), MeshClip::new("up".into(), 1, 0.0, 10.0)];
        (data.rig.morph_weights, data.rig.frames_per_second) = (vec![0.0], 10.0);
        Ok(data)
    }
}

pub fn flag_mesh(scene: &SceneManager) -> marshlight::Result<Handle<Mesh>> {
    scene.add_mesh_loader(Flag);
    scene.file_system().add_embedded("a.flag", &[]);
    scene.mesh("a.flag")
}

pub fn add_flag(scene: &SceneManager) -> AnimatedMeshNode {
    scene.add_animated_mesh(&flag_mesh(scene).unwrap())
}
