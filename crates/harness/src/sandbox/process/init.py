"""Process 1 of a sandbox: starts commands on request, and reaps them.

Standard input is a packet socket. A request is NUL-separated fields, `VERB ID ...`, and its
answer is `ID NUMBER`; either may carry open files. When the socket closes this process exits,
and the kernel ends all the others. Only built-in modules are used, to start quickly.
"""

import _signal  # type: ignore[import-not-found]
import _socket
import marshal
import posix as os
import resource
import select
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recorder import Recorder

channel = _socket.socket(fileno=0)
running: dict[int, bytes] = {}
recorder: "Recorder | None" = None
# A Python that starts this way is in the state that we began in.
OUR_TWIN = [sys.executable.encode(), b"-I", b"-S", b"-B", b"-c"]


def answer(request: bytes, number: int, fd: int = -1) -> None:
    files = []
    if fd >= 0:
        files = [
            (_socket.SOL_SOCKET, _socket.SCM_RIGHTS, fd.to_bytes(4, sys.byteorder))
        ]
    channel.sendmsg([b"%s %d" % (request, number)], files)


def become(
    argv: list[bytes], env: dict[bytes, bytes], stdio: list[int], recorder: "Recorder"
) -> None:
    """What `posix_spawnp` does in its child. That would wait for a call that waits for us."""
    try:
        for number, fd in enumerate(stdio):
            os.dup2(fd, number)
        os.setsid()
        _signal.signal(_signal.SIGPIPE, _signal.SIG_DFL)
        _signal.signal(_signal.SIGXFSZ, _signal.SIG_DFL)
        recorder.reveal()
        folders = [b""] if b"/" in argv[0] else env.get(b"PATH", b"").split(b":")
        paths = [it.rstrip(b"/") + b"/" + argv[0] if it else argv[0] for it in folders]
        os.execve(
            next((it for it in paths if os.access(it, os.X_OK)), paths[0]), argv, env
        )
    except (OSError, ValueError) as error:
        os.write(2, f"{error}\n".encode(errors="replace")[:4000])
    finally:
        os._exit(127)


def interpret(program: bytes, env: dict[bytes, bytes], stdio: list[int]) -> None:
    """In a child, does what `OUR_TWIN` would, without the cost of starting Python again."""
    for number, fd in enumerate(stdio):
        os.dup2(fd, number)
    channel.detach()
    _signal.set_wakeup_fd(-1)
    _signal.signal(_signal.SIGCHLD, _signal.SIG_DFL)
    _signal.signal(_signal.SIGINT, _signal.default_int_handler)
    os.closerange(3, 1 << 12)
    os.setsid()
    for name in os.environ:
        os.unsetenv(name)
    for name, value in env.items():
        os.putenv(name, value)
    os.environ.clear()
    os.environ.update(env)
    sys.argv, sys.dont_write_bytecode = ["-c"], True
    module = sys.modules["__main__"] = type(sys)("__main__")
    exec(program, vars(module))  # noqa: S102
    sys.exit()


def write_all(pipe: int, data: bytes) -> None:
    while data:
        data = data[os.write(pipe, data) :]


def precompile(request: bytes, name: bytes, source: bytes, pipe: int) -> None:
    """Compiling our programs takes longer than starting them, so one sandbox does it for all."""
    code = compile(source, name, "exec", optimize=2)
    write_all(pipe, marshal.dumps(code))
    os.close(pipe)
    answer(request, 0)


def record(request: bytes, fields: list[bytes], pipe: int, program: int) -> None:
    """Events go to the pipe, or else why there will be none."""
    global recorder
    is_proven, *names = fields
    with open(program, "rb", 0) as file:
        code = file.read()
    try:
        module: dict[str, type[Recorder]] = {}
        exec(marshal.loads(code), module)  # noqa: S102
        recorder = module["Recorder"](
            names, lambda data: write_all(pipe, data), is_proven == b"true"
        )
        answer(request, 0)
    except (OSError, ImportError, ValueError) as error:
        write_all(pipe, str(error).encode(errors="replace")[:4000])
        os.close(pipe)
        answer(request, 1)


def run(request: bytes, fields: list[bytes], stdio: list[int]) -> None:
    folder, count, *rest = fields
    argv = rest[: int(count)]
    env = dict(pair.split(b"=", 1) for pair in rest[int(count) :])
    pid = -1
    try:
        os.chdir(folder)
        if recorder and recorder.is_on:
            pid = recorder.fork()
            if not pid:
                become(argv, env, stdio, recorder)
        elif not recorder and argv[:-1] == OUR_TWIN:
            pid = os.fork()
        else:
            os.putenv(b"PATH", env.get(b"PATH", b""))
            pid = os.posix_spawnp(
                argv[0],
                argv,
                env,
                file_actions=[
                    (os.POSIX_SPAWN_DUP2, fd, n) for n, fd in enumerate(stdio)
                ],
                setsid=True,
                setsigdef=[_signal.SIGPIPE, _signal.SIGXFSZ],
            )
        running[pid] = request
    except (OSError, ValueError) as error:
        os.write(stdio[2], f"{error}\n".encode(errors="replace")[:4000])
        answer(request, 127)
    if not pid:
        interpret(argv[-1], env, stdio)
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
    files = list(memoryview(extras[0][2]).cast("i")) if extras else []
    if verb == b"run":
        run(request, fields, files)
    elif verb == b"listen":
        listen(request, int(fields[0]))
    elif verb == b"compile":
        precompile(request, fields[0], fields[1], files[0])
    elif verb == b"record":
        record(request, fields, *files)
    elif verb == b"finish" and recorder:
        recorder.finish()
        answer(request, 0)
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
        poll = select.poll()
        for fd in (0, woken, *(recorder.listeners if recorder else ())):
            poll.register(fd, select.POLLIN)
        # Events wait for a quiet moment, so that many go in one write.
        ready = poll.poll(200 if recorder and recorder.unsent else None)
        for fd, readiness in ready:
            if fd == woken:
                os.read(woken, 4096)
                reap(os.WNOHANG)
            elif fd == 0:
                serve()
            elif recorder:
                recorder.serve(fd, readiness)
        if recorder and not ready:
            recorder.flush()


main()
