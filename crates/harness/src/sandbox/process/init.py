"""Process 1 of a sandbox: starts commands on request, and reaps them.

Standard input is a packet socket. A request is NUL-separated fields, `VERB ID ...`, and its
answer is `ID NUMBER`; either may carry open files. When the socket closes this process exits,
and the kernel ends all the others. Only built-in modules are used, to start quickly.
"""

import _signal  # type: ignore[import-not-found]
import _socket
import os
import resource
import select
import sys

channel = _socket.socket(fileno=0)
running: dict[int, bytes] = {}


def answer(request: bytes, number: int, fd: int = -1) -> None:
    files = []
    if fd >= 0:
        files = [
            (_socket.SOL_SOCKET, _socket.SCM_RIGHTS, fd.to_bytes(4, sys.byteorder))
        ]
    channel.sendmsg([b"%s %d" % (request, number)], files)


def run(request: bytes, fields: list[bytes], stdio: list[int]) -> None:
    folder, count, *rest = fields
    argv = rest[: int(count)]
    env = dict(pair.split(b"=", 1) for pair in rest[int(count) :])
    try:
        os.chdir(folder)
        os.environb[b"PATH"] = env.get(b"PATH", b"")
        pid = os.posix_spawnp(
            argv[0],
            argv,
            env,
            file_actions=[(os.POSIX_SPAWN_DUP2, fd, n) for n, fd in enumerate(stdio)],
            setsid=True,
            setsigdef=[_signal.SIGPIPE, _signal.SIGXFSZ],
        )
        running[pid] = request
    except (OSError, ValueError) as error:
        os.write(stdio[2], f"{error}\n".encode(errors="replace")[:4000])
        answer(request, 127)
    for fd in stdio:
        os.close(fd)


def listen(request: bytes, port: int) -> None:
    listener = _socket.socket()
    try:
        listener.bind(("127.0.0.1", port))
        listener.listen(256)
        answer(request, 0, listener.fileno())
    except OSError:
        answer(request, 1)
    listener.close()


def reap(flags: int) -> None:
    try:
        while True:
            pid, status = os.waitpid(-1, flags)
            if not pid:
                return
            if pid in running:
                code = os.waitstatus_to_exitcode(status)
                answer(running.pop(pid), code if code >= 0 else 128 - code)
    except ChildProcessError:
        return


def end_all(request: bytes) -> None:
    try:
        os.kill(-1, _signal.SIGKILL)
    except ProcessLookupError:
        pass
    reap(0)
    answer(request, 0)


def serve() -> None:
    message, extras, _, _ = channel.recvmsg(1 << 20, 64, _socket.MSG_CMSG_CLOEXEC)
    if not message:
        os._exit(0)
    verb, request, *fields = message.split(b"\0")
    if verb == b"run":
        run(request, fields, list(memoryview(extras[0][2]).cast("i")))
    elif verb == b"listen":
        listen(request, int(fields[0]))
    else:
        end_all(request)


def main() -> None:
    hard = resource.getrlimit(resource.RLIMIT_NPROC)[1]
    processes = int(sys.argv[1]) if hard < 0 else min(int(sys.argv[1]), hard)
    resource.setrlimit(resource.RLIMIT_NPROC, (processes, processes))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        # If the machine runs out of memory, the kernel is to end a sandbox before anything else.
        score = os.open("/proc/self/oom_score_adj", os.O_WRONLY)
        os.write(score, b"1000")
        os.close(score)
    except OSError:
        pass
    os.umask(0o022)
    null = os.open("/dev/null", os.O_RDWR)
    os.dup2(null, 1)
    os.dup2(null, 2)
    woken, wake = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    _signal.set_wakeup_fd(wake)
    _signal.signal(_signal.SIGCHLD, lambda *_: None)
    # The kernel shields process 1 only from signals that it has no handler for.
    _signal.signal(_signal.SIGINT, _signal.SIG_DFL)
    answer(b"0", 0, os.open("/", os.O_RDONLY))
    while True:
        ready = select.select([0, woken], [], [])[0]
        if woken in ready:
            os.read(woken, 4096)
            reap(os.WNOHANG)
        if 0 in ready:
            serve()


main()
