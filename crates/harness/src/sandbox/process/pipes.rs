//! The output of a command, which a process that it left running must not hold open.

use std::io;

use bytes::BytesMut;
use futures_util::stream;
use tokio::io::AsyncReadExt;
use tokio::net::unix::pipe::Receiver;
use tokio_util::io::StreamReader;
use tokio_util::sync::CancellationToken;
use trapline_core::Reader;

/// Reads the pipe until `exited`, and then only what it already holds.
pub fn until_exit(pipe: Receiver, exited: CancellationToken) -> Reader {
    let chunks = stream::try_unfold(Some((pipe, exited)), |state| async move {
        let Some((mut pipe, exited)) = state else { return Ok::<_, io::Error>(None) };
        let mut chunk = BytesMut::with_capacity(32 << 10);
        tokio::select! {
            biased;
            () = exited.cancelled() => {
                chunk.resize(rustix::io::ioctl_fionread(&pipe)? as usize, 0);
                pipe.read_exact(&mut chunk).await?;
                Ok(Some((chunk, None)))
            }
            count = pipe.read_buf(&mut chunk) => {
                Ok((count? > 0).then_some((chunk, Some((pipe, exited)))))
            }
        }
    });
    Box::pin(StreamReader::new(chunks))
}
