//! The steps of a background load that call the GPU, each within the frame's budget.

use super::budget::STEP_BYTES;
use super::{Share, Task};
use crate::base::{Handle, Result};
use crate::io::{AssetFile, Location};
use crate::mesh::Mesh;
use crate::render::upload_bytes;
use crate::video::{Environment, EnvironmentOrigin, MipChain, Panorama, Texture, TextureOrigin};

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

    /// Uploads one mesh buffer in each step.
    pub(super) async fn upload_geometries(&self, meshes: &[Handle<Mesh>], mut share: Share) -> Result<()> {
        let geometries =
            meshes.iter().flat_map(|mesh| (0..mesh.buffers().len()).map(|index| mesh.bind_geometry(index)));
        let mut bytes_left: usize = geometries.clone().map(|geometry| upload_bytes(geometry)).sum();
        for geometry in geometries {
            let bytes = upload_bytes(geometry);
            self.shared.budget.spend(bytes).await;
            self.services.driver.renderer().upload_geometry(geometry)?;
            share.advance(bytes, bytes_left);
            bytes_left -= bytes;
        }
        Ok(())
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
