"""A container's one helper: carries connections, runs commands, and holds the recorder.

All of it goes over standard input and output. A frame is a channel's number and a length, four
bytes each, and then that many bytes; an empty frame ends its channel in that direction.

- Channel 0 takes NUL-separated requests, answers each, and tells of exits and of limits.
- Channel 1 carries the recorder's events.
- A connection's number is the next from 2, and its first frame holds the port.
- A command's number comes from the runner and is at least `COMMANDS`. It is that of its input and
  output, and the next is that of its errors.
"""

import _signal  # type: ignore[import-not-found]
import _socket
import _thread
import fcntl
import os
import select
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recorder import Recorder
    from survey import Survey

CONTROL, EVENTS, COMMANDS = 0, 1, 1 << 31
FRAME = 65536
BYTES_IN_PIPE = 0x541B
IGNORED = ("HUP", "INT", "QUIT", "ABRT", "TERM", "USR1", "USR2", "ALRM", "TSTP")

KILL, CONTINUE, STOP = 9, 18, 19

# What `ps` shows. An agent ends its stuck workers by the name "python".
NAME = b"netd"

# The kernel's counters of what it refused, in both versions of cgroups.
COUNTERS = [
    (b"memory", "memory.events", b"oom_kill"),
    (b"memory", "memory/memory.oom_control", b"oom_kill"),
    (b"processes", "pids.events", b"max"),
    (b"processes", "pids/pids.events", b"max"),
]

writing = _thread.allocate_lock()
connections: "dict[int, _socket.socket]" = {}
troubles: "set[bytes]" = set()
numbers = iter(range(2, COMMANDS))

# The main thread alone serves commands and the recorder. Another hands it their frames.
inbox: "list[tuple[int, bytes]]" = []
woken, wake = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
running: "dict[int, int]" = {}
outputs: "dict[int, int]" = {}
inputs: "dict[int, tuple[int, list[bytes]]]" = {}
recorder: "Recorder | None" = None
survey: "Survey | None" = None


def send(number: int, data: bytes) -> None:
    with writing:
        sys.stdout.buffer.write(
            number.to_bytes(4, "big") + len(data).to_bytes(4, "big") + data
        )
        sys.stdout.buffer.flush()


def send_all(number: int, data: bytes) -> None:
    for start in range(0, len(data), FRAME):
        send(number, data[start : start + FRAME])


def carry_out(number: int, connection: _socket.socket) -> None:
    data = b"-"
    while data:
        try:
            data = connection.recv(FRAME)
        except OSError:
            data = b""
        send(number, data)


def read_words(path: str) -> "list[bytes]":
    """The words of a kernel's file; of a process's `stat`, those after its name."""
    try:
        with open(path, "rb", 0) as file:
            return file.read().rpartition(b") ")[2].split()
    except OSError:
        return []


def report_limits() -> None:
    for limit, path, name in COUNTERS:
        words = read_words("/sys/fs/cgroup/" + path)
        if dict(zip(words[::2], words[1::2])).get(name, b"0") != b"0":
            send(CONTROL, limit)
    if is_full("/dev/shm"):
        send(CONTROL, b"shared-memory")
    if is_full("/"):
        troubles.add(b"full")


def is_full(path: str) -> bool:
    try:
        system = os.statvfs(path)
    except OSError:
        return False
    return system.f_blocks > 0 and system.f_bavail == 0


def watch_limits() -> None:
    while True:
        time.sleep(0.2)
        report_limits()


def strangers(kept: "set[int]") -> "list[int]":
    """Every live process but us, the kept, the session of process 1, and the descendants of those two."""
    ids = [int(name) for name in os.listdir("/proc") if name.isdigit()]
    stats = {pid: read_words("/proc/" + str(pid) + "/stat") for pid in ids}
    live = {pid: stat for pid, stat in stats.items() if is_live(stat)}

    def is_kept(pid: int) -> bool:
        for _ in live:
            if pid <= 1 or pid not in live:
                break
            if pid in kept or live[pid][3] == b"1":
                return True
            pid = int(live[pid][1])
        return False

    return [pid for pid in live if pid not in (1, os.getpid()) and not is_kept(pid)]


def is_live(stat: "list[bytes]") -> bool:
    # A process whose first thread has ended looks like a zombie, and has further threads.
    return len(stat) > 17 and (stat[0] != b"Z" or stat[17] != b"1")


def signal(pid: int, number: int) -> None:
    try:
        os.kill(pid, number)
    except OSError:
        pass


def end_processes(kept: "set[int]") -> bool:
    """False if some are left."""
    for _ in range(200):
        # All stand still while they are sorted, so that none can fork its way out.
        signal(-1, STOP)
        doomed = strangers(kept)
        for pid in doomed:
            signal(pid, KILL)
        signal(-1, CONTINUE)
        if not doomed:
            return True
        time.sleep(0.01)
    return False


def mounts() -> "dict[bytes, object]":
    """The state of each place that the engine leaves out of a container's changes."""
    states: dict[bytes, object] = {b"dev": sorted(os.listdir("/dev"))}
    for name in (b"hosts", b"hostname", b"resolv.conf"):
        try:
            with open(b"/etc/" + name, "rb") as file:
                states[name] = file.read(1 << 20)
        except OSError:
            states[name] = None
    return states


at_start = mounts()


def accept(listener: _socket.socket, port: bytes) -> None:
    while True:
        connection = _socket.socket(fileno=listener._accept()[0])  # type: ignore[attr-defined]
        connection.setsockopt(_socket.IPPROTO_TCP, _socket.TCP_NODELAY, 1)
        number = next(numbers)
        connections[number] = connection
        send(number, port)
        try:
            _thread.start_new_thread(carry_out, (number, connection))
        except RuntimeError:
            # At the process limit. The relay must live on, to end those processes.
            send(number, b"")


def listen(port: bytes) -> None:
    listener = _socket.socket()
    listener.bind((b"127.0.0.1", int(port)))
    listener.listen(256)
    _thread.start_new_thread(accept, (listener, port))


def accounts(path: str) -> "list[list[bytes]]":
    try:
        with open(path, "rb") as file:
            rows = [line.split(b":") for line in file.read(1 << 20).splitlines()]
    except OSError:
        return []
    return [row for row in rows if len(row) >= 4]


def identity(account: bytes) -> "tuple[int, int, list[int]]":
    """The user, group and further groups that the engine makes of `USER[:GROUP]`."""
    user, _, group = account.partition(b":")
    user, groups = user or b"0", accounts("/etc/group")
    known = (row for row in accounts("/etc/passwd") if user in (row[0], row[2]))
    name, _, uid, gid = next(known, [b"", b"", user, b"0"])[:4]
    if group:
        gid = next((row[2] for row in groups if row[0] == group), group)
    further = [row[2] for row in groups if name and name in row[3].split(b",")]
    return int(uid), int(gid), [int(it) for it in [gid, *([] if group else further)]]


def become(user: "tuple[int, int, list[int]]", fields: "list[bytes]") -> None:
    folder, count, *rest = fields
    argv = rest[: int(count)]
    env = dict(pair.split(b"=", 1) for pair in rest[int(count) :] if b"=" in pair)
    os.setsid()
    # As root, since the engine starts a user in a folder that it cannot reach by name.
    os.chdir(folder)
    for name in (*IGNORED, "PIPE", "XFSZ"):
        _signal.signal(getattr(_signal, "SIG" + name), _signal.SIG_DFL)
    try:
        os.setgroups(user[2])
    except PermissionError:
        # We are that user already, or the engine has no root.
        pass
    os.setgid(user[1])
    os.setuid(user[0])
    if recorder and recorder.is_on:
        recorder.reveal()
    folders = [b""] if b"/" in argv[0] else env.get(b"PATH", b"").split(b":")
    paths = [os.path.join(folder, argv[0]) for folder in folders]
    os.execve(next((it for it in paths if os.access(it, os.X_OK)), paths[0]), argv, env)


def run(number: int, account: bytes, fields: "list[bytes]") -> None:
    pipes: list[tuple[int, int]] = []
    try:
        if recorder:
            recorder.become_self()
        user = identity(account)
        if recorder:
            recorder.users.add(user[0])
        for _ in range(3):
            pipes.append(os.pipe())
            # So that the command can open it by name, as `/dev/stderr` does.
            os.fchown(pipes[-1][0], user[0], user[1])
        pid = recorder.fork() if recorder and recorder.is_on else os.fork()
    except (OSError, ValueError) as error:
        for pipe in pipes:
            os.close(pipe[0])
            os.close(pipe[1])
        send(number + 1, str(error).encode(errors="replace")[:4000])
        return send(CONTROL, b"exit %d 127" % number)
    theirs = [pipes[0][0], pipes[1][1], pipes[2][1]]
    if not pid:
        try:
            for target, fd in enumerate(theirs):
                os.dup2(fd, target)
            become(user, fields)
        except (OSError, ValueError) as error:
            os.write(2, str(error).encode(errors="replace")[:4000] + b"\n")
        finally:
            os._exit(127)
    for fd in theirs:
        os.close(fd)
    os.set_blocking(pipes[0][1], False)
    running[pid], inputs[number] = number, (pipes[0][1], [])
    outputs.update({pipes[1][0]: number, pipes[2][0]: number + 1})


def feed(number: int) -> None:
    """Gives a command as much of its input as it takes now. An empty piece is the end."""
    pipe, pieces = inputs[number]
    try:
        while pieces and pieces[0]:
            pieces[0] = pieces[0][os.write(pipe, pieces[0]) :]
            if not pieces[0]:
                del pieces[0]
        if not pieces:
            return
    except BlockingIOError:
        return
    except OSError:
        pass
    os.close(inputs.pop(number)[0])


def drain(pipe: int) -> None:
    data = os.read(pipe, FRAME)
    if not data:
        del outputs[pipe]
        os.close(pipe)
    elif outputs[pipe] != CONTROL:
        send(outputs[pipe], data)


def reap() -> None:
    while True:
        try:
            pid, status = os.waitpid(-1, os.WNOHANG)
        except ChildProcessError:
            return
        if not pid:
            return
        number = running.pop(pid, None)
        if number is None:
            continue
        for pipe in [it for it in outputs if outputs[it] in (number, number + 1)]:
            waiting = fcntl.ioctl(pipe, BYTES_IN_PIPE, bytes(4))
            count = int.from_bytes(waiting, sys.byteorder)
            send_all(outputs[pipe], os.read(pipe, count) if count else b"")
            # What it left running may print on, unheard.
            outputs[pipe] = CONTROL
        if number in inputs:
            os.close(inputs.pop(number)[0])
        code = 128 + (status & 127) if status & 127 else status >> 8
        send(CONTROL, b"exit %d %d" % (number, code))


def record(source: bytes, names: "list[bytes]") -> None:
    global recorder
    module: dict[str, type[Recorder]] = {}
    exec(source, module)  # noqa: S102
    recorder = module["Recorder"](names, lambda data: send_all(EVENTS, data))
    recorder.adopt_orphans()


def begin_survey(source: bytes) -> None:
    global survey
    module: dict[str, type[Survey]] = {}
    exec(source, module)  # noqa: S102
    survey = module["Survey"]()


def obey(request: bytes) -> None:
    """Answers with the request's first word, and then with what the runner must see to."""
    verb, *fields = request.split(b"\0")
    if verb == b"run":
        return run(int(fields[0]), fields[1], fields[2:])
    news: list[bytes] = []
    try:
        if recorder:
            recorder.become_self()
        if verb == b"listen":
            listen(fields[0])
        elif verb == b"record":
            record(fields[0], fields[1:])
        elif verb == b"finish" and recorder:
            recorder.finish()
        elif verb == b"survey":
            begin_survey(fields[0])
        elif verb == b"changes" and survey:
            send_all(int(fields[0]), survey.changes())
            send(int(fields[0]), b"")
        elif verb == b"end":
            if not end_processes({int(pid) for pid in fields[0].split()}):
                news = [b"unfinished"]
        else:
            news = [name for name, now in mounts().items() if now != at_start[name]]
            news += [b"dev"] if os.listdir("/dev/shm") else []
    except Exception as error:  # noqa: BLE001 (an image's Python may be of any age)
        if verb in (b"end", b"status"):
            news = [b"unfinished", *at_start]
        else:
            news = [b"failed:", str(error).encode(errors="replace")[:4000]]
    report_limits()
    send(CONTROL, b" ".join([verb, *news, *(troubles if verb == b"status" else ())]))


def carry_in() -> None:
    with open(0, "rb", closefd=False) as frames:
        while True:
            head = frames.read(8)
            if len(head) < 8:
                os._exit(0)
            number = int.from_bytes(head[:4], "big")
            data = frames.read(int.from_bytes(head[4:], "big"))
            try:
                if number == CONTROL or number >= COMMANDS:
                    inbox.append((number, data))
                    os.write(wake, b"!")
                elif data:
                    connections[number].sendall(data)
                else:
                    connections.pop(number).shutdown(_socket.SHUT_RDWR)
            except (OSError, KeyError):
                pass


def serve() -> None:
    poll = select.poll()
    for fd in (woken, *outputs, *(recorder.listeners if recorder else ())):
        poll.register(fd, select.POLLIN)
    fed = {pipe: number for number, (pipe, pieces) in inputs.items() if pieces}
    for fd in fed:
        poll.register(fd, select.POLLOUT)
    ready = dict(poll.poll())
    for fd, readiness in ready.items():
        if fd in outputs:
            drain(fd)
        elif fd in fed:
            feed(fed[fd])
        elif recorder and fd in recorder.listeners:
            recorder.serve(fd, readiness)
    if woken in ready:
        os.read(woken, 4096)
        reap()
        while inbox:
            number, data = inbox.pop(0)
            if number == CONTROL:
                obey(data)
            elif number in inputs:
                inputs[number][1].append(data)
    # Root can end us, and what is still here would be lost.
    if recorder:
        recorder.flush()


def keep_out_of_harms_way() -> None:
    """Only a SIGKILL or SIGSTOP, sent to every process or to this one's id, reaches it now."""
    for name in IGNORED:
        _signal.signal(getattr(_signal, "SIG" + name), _signal.SIG_IGN)
    try:
        with open("/proc/self/comm", "wb", 0) as comm:
            comm.write(NAME)
        start, end = map(int, read_words("/proc/self/stat")[45:47])
        with open("/proc/self/mem", "r+b", 0) as memory:
            memory.seek(start)
            memory.write(NAME.ljust(end - start, b"\0"))
        # After a change of identity, the kernel hides its program and its files from the others.
        group = os.getegid()
        os.setegid(group + 1)
        os.setegid(group)
    except (OSError, ValueError):
        pass


def main() -> None:
    keep_out_of_harms_way()
    _signal.set_wakeup_fd(wake)
    _signal.signal(_signal.SIGCHLD, lambda *_: None)
    sys.stdout.buffer.write(b"ready\n")
    sys.stdout.buffer.flush()
    _thread.start_new_thread(carry_in, ())
    _thread.start_new_thread(watch_limits, ())
    while True:
        serve()


main()
