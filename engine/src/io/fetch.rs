//! Fetching a file from the page's server, so that a browser can read it as a desktop reads its disk.

use std::path::Path;

use super::FileSystem;
use crate::base::Result;

impl FileSystem {
    /// Makes sure that `path` can be read. In a browser, a file that is not yet there is downloaded from that address,
    /// in an added folder or else relative to the page, and kept until the page is closed.
    /// Elsewhere this only looks for it.
    ///
    /// The files that it names are not fetched. Fetch each, or [a zip file](Self::add_archive) of them all.
    ///
    /// # Errors
    /// The file is missing, the download fails, or it is larger than the [`Limits`](super::Limits).
    pub async fn fetch(&self, path: impl AsRef<Path>) -> Result<()> {
        self.fetch_with_progress(path, |_, _| {}).await
    }

    /// As [`fetch`](Self::fetch). As a download goes on, `report` is given the bytes so far, and the file's length if
    /// the server has told it.
    ///
    /// # Errors
    /// As for `fetch`.
    pub async fn fetch_with_progress(
        &self,
        path: impl AsRef<Path>,
        report: impl FnMut(u64, Option<u64>),
    ) -> Result<()> {
        let path = path.as_ref();
        #[cfg(target_family = "wasm")]
        if !self.exists(path) {
            let places = self.added_folders().into_iter().map(|folder| folder.join(path)).chain([path.to_owned()]);
            browser::download_first(places, &self.limits(), report).await.map_err(|error| error.in_file(path))?;
        }
        #[cfg(not(target_family = "wasm"))]
        drop(report);
        self.locate(path).map(drop)
    }
}

#[cfg(target_family = "wasm")]
mod browser {
    use std::path::{Path, PathBuf};

    use js_sys::{Uint8Array, encode_uri_component};
    use wasm_bindgen::{JsCast, JsValue};
    use wasm_bindgen_futures::JsFuture;
    use web_sys::{ReadableStreamDefaultReader, ReadableStreamReadResult, Response};

    use crate::base::{Error, ErrorKind, Result, browser_window, js_message};
    use crate::io::{Limits, receive_file};

    /// Downloads the first of `paths` that the server has.
    pub(super) async fn download_first(
        paths: impl Iterator<Item = PathBuf>,
        limits: &Limits,
        mut report: impl FnMut(u64, Option<u64>),
    ) -> Result<()> {
        let mut outcome = Ok(());
        for path in paths {
            outcome = download(&path, limits, &mut report).await;
            if !outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound) {
                break;
            }
        }
        outcome
    }

    async fn download(path: &Path, limits: &Limits, mut report: impl FnMut(u64, Option<u64>)) -> Result<()> {
        let response = request(path).await?;
        let header = |name: &str| response.headers().get(name).ok().flatten();
        // A compressed response gives its compressed length.
        let length = header("Content-Length").filter(|_| header("Content-Encoding").is_none());
        let length: Option<u64> = length.and_then(|text| text.parse().ok());
        let mut chunks = Vec::new();
        let mut received = 0;
        if let Some(body) = response.body() {
            let reader: ReadableStreamDefaultReader = body.get_reader().unchecked_into();
            loop {
                limits.check_file_bytes(length.unwrap_or(0).max(received)).inspect_err(|_| _ = reader.cancel())?;
                let read: ReadableStreamReadResult =
                    JsFuture::from(reader.read()).await.map_err(failed)?.unchecked_into();
                let Ok(chunk) = read.get_value().dyn_into::<Uint8Array>() else { break };
                received += u64::from(chunk.length());
                chunks.push(chunk);
                report(received, length);
            }
        }
        let size = u32::try_from(received).map_err(|_| Error::new(ErrorKind::LimitExceeded, "it is over 4 GiB"))?;
        let bytes = Uint8Array::new_with_length(size);
        let mut offset = 0;
        for chunk in chunks {
            bytes.set(&chunk, offset);
            offset += chunk.length();
        }
        receive_file(path, bytes);
        Ok(())
    }

    async fn request(path: &Path) -> Result<Response> {
        // A name may hold `#`, `?` or `%`, which an address gives other meanings.
        let text = path.to_string_lossy();
        let parts: Vec<String> = text.split(['/', '\\']).map(|part| encode_uri_component(part).into()).collect();
        let response = JsFuture::from(browser_window()?.fetch_with_str(&parts.join("/"))).await.map_err(failed)?;
        let response: Response = response.unchecked_into();
        match response.status() {
            _ if response.ok() => Ok(response),
            404 => Err(Error::new(ErrorKind::NotFound, "the server has no such file")),
            status => Err(Error::new(ErrorKind::Io, format!("cannot be fetched: the server's status is {status}"))),
        }
    }

    fn failed(thrown: JsValue) -> Error {
        Error::new(ErrorKind::Io, format!("cannot be fetched: {}", js_message(&thrown)))
    }
}
