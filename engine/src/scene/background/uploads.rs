//! The steps of a background load that call the GPU, each within the frame's budget.

use super::budget::STEP_BYTES;
use super::{Share, Task};
use crate::base::{Handle, Result};
use crate::io::{AssetFile, Location};
use crate::mesh::Mesh;
use crate::render::upload_bytes;
use crate::video::{Environment, EnvironmentOrigin, Geometry, MipChain, Panorama, Texture, TextureOrigin};

impl Task {
    pub(super) async fn upload_texture(
        &self,
        name: &str,
        chain: MipChain,
        origin: TextureOrigin,
        mut share: Share,
    ) -> Result<Handle<Texture>> {
        let budget = &self.shared.budget;
        let renderer = self.services.driver.renderer();
        let mut bytes_left: usize = chain.levels.iter().map(|level| level.rgba().len()).sum();
        // A driver may clear the memory as it allocates it.
        budget.spend(bytes_left).await;
        let mut upload = renderer.begin_texture(chain)?;
        while let Some(row_bytes) = upload.next_row_bytes() {
            let room = budget.room_for(row_bytes).await;
            let written = renderer.write_strip(&mut upload, room)?;
            budget.charge(written);
            share.advance(written, bytes_left);
            bytes_left -= written;
        }
        renderer.finish_texture(upload, name, origin)
    }

    pub(super) async fn upload_geometries(&self, meshes: &[Handle<Mesh>], mut share: Share) -> Result<()> {
        let geometries =
            meshes.iter().flat_map(|mesh| (0..mesh.buffers().len()).map(|index| mesh.bind_geometry(index)));
        let mut bytes_left: usize = geometries.clone().map(|geometry| upload_bytes(geometry)).sum();
        for geometry in geometries {
            let bytes = upload_bytes(geometry);
            self.upload_geometry(geometry, share.split(bytes, bytes_left)).await?;
            bytes_left -= bytes;
        }
        Ok(())
    }

    /// A geometry that fits in a frame's budget takes one step. A larger one is allocated, and then written in parts.
    async fn upload_geometry(&self, geometry: &Geometry, mut share: Share) -> Result<()> {
        let budget = &self.shared.budget;
        let renderer = self.services.driver.renderer();
        let mut bytes_left = upload_bytes(geometry);
        // Allocating counts as much as writing, because a driver may clear the memory.
        budget.spend(bytes_left).await;
        if bytes_left <= budget.bytes_per_frame.get().max(STEP_BYTES) {
            return renderer.upload_geometry(geometry);
        }
        let Some(mut upload) = renderer.begin_geometry(geometry)? else { return Ok(()) };
        while !upload.is_full() {
            let room = budget.room_for(STEP_BYTES).await;
            let written = renderer.write_geometry_part(&mut upload, room.max(STEP_BYTES))?;
            budget.charge(written);
            share.advance(written, bytes_left);
            bytes_left -= written;
        }
        renderer.finish_geometry(upload)
    }

    /// Prefilters one level in each frame.
    pub(super) async fn upload_environment(
        &self,
        file: &Location,
        panorama: Panorama,
        mut share: Share,
    ) -> Result<Handle<Environment>> {
        let renderer = self.services.driver.renderer();
        self.take_whole_frame().await;
        let mut prefiltering = renderer.begin_environment(panorama)?;
        while prefiltering.steps_left() > 0 {
            self.take_whole_frame().await;
            share.advance(1, prefiltering.steps_left());
            renderer.prefilter_step(&mut prefiltering)?;
        }
        self.shared.budget.spend(STEP_BYTES).await;
        let origin = EnvironmentOrigin::File(AssetFile::found(file));
        renderer.finish_environment(prefiltering, &file.path.to_string_lossy(), origin)
    }
}
