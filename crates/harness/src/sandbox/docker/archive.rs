//! Tar archives on their way into the engine and out of it.

use std::io::{self, Write};

use bollard::Docker;
use bollard::query_parameters::{DownloadFromContainerOptions, UploadToContainerOptions};
use bytes::Bytes;
use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use tar::{Builder, EntryType, Header};
use tokio_util::io::{ReaderStream, StreamReader, SyncIoBridge};
use trapline_core::{Build, File, SandboxError};

use super::exec::Runner;
use super::failed;

/// An archive that is being written.
pub type Tar = Builder<Box<dyn Write + Send>>;

/// The bytes of an archive, made on another thread as they are read, so that size costs no memory.
pub fn streamed(
    fill: impl FnOnce(&mut Tar) -> io::Result<()> + Send + 'static,
) -> impl Stream<Item = io::Result<Bytes>> + Send + 'static {
    const CHUNK: usize = 256 << 10;
    let (reader, writer) = tokio::io::duplex(CHUNK);
    let writer: Box<dyn Write + Send> =
        Box::new(io::BufWriter::with_capacity(CHUNK, SyncIoBridge::new(writer)));
    let filling = tokio::task::spawn_blocking(move || {
        let mut tar = Builder::new(writer);
        tar.follow_symlinks(false);
        tar.sparse(false);
        tar.mode(tar::HeaderMode::Deterministic);
        fill(&mut tar).and_then(|()| tar.into_inner()?.flush())
    });
    let failure = stream::once(filling).filter_map(|filled| async {
        filled.unwrap_or_else(|error| Err(error.into())).err().map(Err)
    });
    ReaderStream::with_capacity(reader, CHUNK).chain(failure)
}

/// Unpacks an archive at a container's `/`.
pub async fn upload(
    api: &Docker,
    container: &str,
    fill: impl FnOnce(&mut Tar) -> io::Result<()> + Send + 'static,
) -> Result<(), SandboxError> {
    upload_to(api, container, "/", fill).await
}

/// Unpacks an archive in one of a container's folders.
pub async fn upload_to(
    api: &Docker,
    container: &str,
    folder: &str,
    fill: impl FnOnce(&mut Tar) -> io::Result<()> + Send + 'static,
) -> Result<(), SandboxError> {
    let options = UploadToContainerOptions { path: folder.into(), ..Default::default() };
    api.upload_to_container(container, Some(options), bollard::body_try_stream(streamed(fill)))
        .await
        .map_err(failed)
}

impl Runner {
    /// The archive of a file or folder, to be read on a thread that may block.
    pub fn download(&self, path: &str) -> impl io::Read {
        let options = DownloadFromContainerOptions { path: path.into() };
        let chunks = self.api.download_from_container(&self.container, Some(options));
        SyncIoBridge::new(StreamReader::new(Box::pin(chunks.map_err(io::Error::other))))
    }
}

fn header(kind: EntryType, mode: u32, owner: u32, size: usize) -> Header {
    let mut header = Header::new_gnu();
    header.set_entry_type(kind);
    header.set_mode(mode);
    header.set_uid(owner.into());
    header.set_gid(owner.into());
    header.set_size(size as u64);
    header.set_mtime(std::time::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs()));
    header
}

pub fn add_file(tar: &mut Tar, path: &str, file: &File, owner: u32) -> io::Result<()> {
    let mut header = header(EntryType::Regular, file.mode, owner, file.content.len());
    tar.append_data(&mut header, path.trim_start_matches('/'), &*file.content)
}

pub fn add_folder(tar: &mut Tar, path: &str, owner: u32) -> io::Result<()> {
    tar.append_data(
        &mut header(EntryType::Directory, 0o755, owner, 0),
        path.trim_start_matches('/'),
        io::empty(),
    )
}

pub fn add_shared_folder(tar: &mut Tar, path: &str) -> io::Result<()> {
    let mut header = header(EntryType::Directory, 0o777, 0, 0);
    tar.append_data(&mut header, path.trim_start_matches('/'), io::empty())
}

/// Adds a file or folder of a case's build context under another name; empty names mean the top.
pub fn add_context(tar: &mut Tar, build: &Build, source: &str, target: &str) -> io::Result<()> {
    for entry in &build.context_entries {
        let rest = entry
            .strip_prefix(source)
            .filter(|rest| source.is_empty() || rest.is_empty() || rest.starts_with('/'));
        let Some(rest) = rest else { continue };
        let path = format!("{target}/{}", rest.trim_start_matches('/'));
        match (path.trim_matches('/'), &build.context_path, build.context.get(entry)) {
            ("", ..) => {}
            (path, _, Some(file)) => add_file(tar, path, file, 0)?,
            (path, Some(folder), None) => tar.append_path_with_name(folder.join(entry), path)?,
            (path, None, None) => add_folder(tar, path, 0)?,
        }
    }
    Ok(())
}
