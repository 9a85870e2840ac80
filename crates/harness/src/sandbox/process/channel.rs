//! Our end of the socket to a sandbox's first process, `init.py`.

use std::collections::HashMap;
use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustix::net::{
    AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, SocketFlags, SocketType,
};
use tokio::io::Interest;
use tokio::net::UnixStream;
use tokio::sync::oneshot;
use tokio_util::task::AbortOnDropHandle;
use trapline_core::SandboxError;

/// A number, and perhaps an open file.
pub type Answer = (i32, Option<OwnedFd>);

/// Who waits for which answer; `None` once the sandbox has ended.
type Waiting = Mutex<Option<HashMap<u64, oneshot::Sender<Answer>>>>;

pub struct Channel {
    socket: Arc<UnixStream>,
    waiting: Arc<Waiting>,
    next_request: AtomicU64,
    _receiver: AbortOnDropHandle<()>,
}

/// An answer that is still to come.
pub struct Pending(oneshot::Receiver<Answer>);

impl Pending {
    pub async fn wait(self) -> Result<Answer, SandboxError> {
        self.0.await.map_err(|_| ended())
    }
}

fn ended() -> SandboxError {
    SandboxError::Failed("the sandbox ended unexpectedly".into())
}

fn lock(waiting: &Waiting) -> MutexGuard<'_, Option<HashMap<u64, oneshot::Sender<Answer>>>> {
    waiting.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Channel {
    /// The channel, the socket for the sandbox, and the first answer, which holds its root folder.
    pub fn new() -> io::Result<(Self, OwnedFd, Pending)> {
        let (kind, flags) = (SocketType::SEQPACKET, SocketFlags::CLOEXEC);
        let (ours, theirs) = rustix::net::socketpair(AddressFamily::UNIX, kind, flags, None)?;
        rustix::io::ioctl_fionbio(&ours, true)?;
        let socket = Arc::new(UnixStream::from_std(ours.into())?);
        let (sender, ready) = oneshot::channel();
        let waiting = Arc::new(Mutex::new(Some(HashMap::from([(0, sender)]))));
        let receiver = tokio::spawn(deliver_answers(socket.clone(), waiting.clone()));
        let _receiver = AbortOnDropHandle::new(receiver);
        Ok((Self { socket, waiting, next_request: 1.into(), _receiver }, theirs, Pending(ready)))
    }

    pub async fn request(
        &self,
        verb: &str,
        fields: &[String],
        files: &[BorrowedFd<'_>],
    ) -> Result<Pending, SandboxError> {
        if fields.iter().any(|field| field.contains('\0')) {
            return Err(SandboxError::Failed("a command cannot hold a NUL character".into()));
        }
        let request = self.next_request.fetch_add(1, Ordering::Relaxed);
        let (sender, answer) = oneshot::channel();
        lock(&self.waiting).as_mut().ok_or_else(ended)?.insert(request, sender);
        self.send(format!("{verb}\0{request}\0{}", fields.join("\0")).as_bytes(), files).await?;
        Ok(Pending(answer))
    }

    pub async fn send(&self, packet: &[u8], files: &[BorrowedFd<'_>]) -> io::Result<()> {
        let send = || {
            let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
            let mut extras = SendAncillaryBuffer::new(&mut space);
            if !files.is_empty() {
                extras.push(SendAncillaryMessage::ScmRights(files));
            }
            let packet = [IoSlice::new(packet)];
            Ok(rustix::net::sendmsg(&*self.socket, &packet, &mut extras, SendFlags::NOSIGNAL)?)
        };
        self.socket.async_io(Interest::WRITABLE, send).await.map(drop)
    }
}

async fn deliver_answers(socket: Arc<UnixStream>, waiting: Arc<Waiting>) {
    while let Ok(Some((request, answer))) =
        socket.async_io(Interest::READABLE, || receive(&socket)).await
    {
        if let Some(sender) = lock(&waiting).as_mut().and_then(|all| all.remove(&request)) {
            let _ = sender.send(answer);
        }
    }
    lock(&waiting).take();
}

/// One answer, or `None` at the end or on anything that is not one.
fn receive(socket: &UnixStream) -> io::Result<Option<(u64, Answer)>> {
    let mut packet = [0; 64];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut extras = RecvAncillaryBuffer::new(&mut space);
    let buffers = &mut [IoSliceMut::new(&mut packet)];
    let length = rustix::net::recvmsg(socket, buffers, &mut extras, RecvFlags::CMSG_CLOEXEC)?.bytes;
    let file = extras.drain().find_map(|extra| match extra {
        RecvAncillaryMessage::ScmRights(mut files) => files.next(),
        _ => None,
    });
    let text = String::from_utf8_lossy(&packet[..length]);
    let numbers = text.split_once(' ').and_then(|(a, b)| a.parse().ok().zip(b.parse().ok()));
    Ok(numbers.map(|(request, number)| (request, (number, file))))
}
