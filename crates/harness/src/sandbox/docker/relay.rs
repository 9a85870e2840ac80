//! Our end of `relay.py`, which carries a container's connections over one command's streams.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use futures_util::StreamExt;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt, DuplexStream, ReadHalf, WriteHalf};
use tokio::sync::{Mutex, mpsc};
use trapline_core::{Connection, Connections, Writer};

pub const PROGRAM: &str = include_str!("relay.py");

const FRAME_BYTES: usize = 64 << 10;

/// The connections in the frames of a relay that is ready.
pub fn connections(
    frames: impl AsyncRead + Send + Unpin + 'static,
    to_relay: Writer,
) -> Connections {
    let (opened, mut accepted) = mpsc::channel(64);
    tokio::spawn(take_frames(frames, Arc::new(Mutex::new(to_relay)), opened));
    futures_util::stream::poll_fn(move |context| accepted.poll_recv(context)).boxed()
}

/// Ends at anything that is no frame: the relay runs beside the agent, which may tamper with it.
async fn take_frames(
    mut frames: impl AsyncRead + Unpin,
    to_relay: Arc<Mutex<Writer>>,
    opened: mpsc::Sender<Box<dyn Connection>>,
) -> io::Result<()> {
    let (mut open, mut newest) = (HashMap::<u32, WriteHalf<DuplexStream>>::new(), 0);
    let mut buffer = vec![0; FRAME_BYTES];
    loop {
        let (number, length) = (frames.read_u32().await?, frames.read_u32().await? as usize);
        let data = buffer.get_mut(..length).ok_or(io::ErrorKind::InvalidData)?;
        frames.read_exact(data).await?;
        if number > newest {
            newest = number;
            let (ours, theirs) = tokio::io::duplex(FRAME_BYTES);
            let (answers, requests) = tokio::io::split(ours);
            open.insert(number, requests);
            tokio::spawn(send_frames(number, answers, to_relay.clone()));
            opened.send(Box::new(theirs)).await.map_err(|_| io::ErrorKind::BrokenPipe)?;
        } else if let Some(connection) = open.get_mut(&number)
            && (data.is_empty() || connection.write_all(data).await.is_err())
        {
            let _ = connection.shutdown().await;
            open.remove(&number);
        }
    }
}

async fn send_frames(
    number: u32,
    mut answers: ReadHalf<DuplexStream>,
    to_relay: Arc<Mutex<Writer>>,
) -> io::Result<()> {
    let mut buffer = vec![0; FRAME_BYTES];
    loop {
        let length = answers.read(&mut buffer).await?;
        let frame =
            [&number.to_be_bytes(), &(length as u32).to_be_bytes(), &buffer[..length]].concat();
        let mut to_relay = to_relay.lock().await;
        to_relay.write_all(&frame).await?;
        to_relay.flush().await?;
        if length == 0 {
            return Ok(());
        }
    }
}
