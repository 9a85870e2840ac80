"""Listens on a loopback port, and carries each connection over standard input and output.

A frame is a connection's number and a length, four bytes each, and then that many bytes. The first
frame of a connection opens it, and a later empty one ends it in that direction. Connection 0 is
the relay's own: it is asked to end the agent's processes or for its status, and tells of limits
that were reached.
"""

import _signal  # type: ignore[import-not-found]
import _socket
import _thread
import os
import sys
import time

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


def send(number: int, data: bytes) -> None:
    with writing:
        sys.stdout.buffer.write(
            number.to_bytes(4, "big") + len(data).to_bytes(4, "big") + data
        )
        sys.stdout.buffer.flush()


def carry_out(number: int, connection: _socket.socket) -> None:
    data = b"-"
    while data:
        try:
            data = connection.recv(65536)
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
            send(0, limit)
    if is_full("/dev/shm"):
        send(0, b"shared-memory")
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
    """Every live process but the kept, the session of process 1, and their descendants."""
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

    return [pid for pid in live if pid != 1 and not is_kept(pid)]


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
        doomed = strangers(kept | {os.getpid()})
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


def obey(request: bytes) -> None:
    """Answers with the request's first word, and then with what the runner must see to."""
    verb, *kept = request.split()
    try:
        if verb == b"end":
            news = [] if end_processes({int(pid) for pid in kept}) else [b"unfinished"]
        else:
            news = [name for name, now in mounts().items() if now != at_start[name]]
            news += [b"dev"] if os.listdir("/dev/shm") else []
    except (OSError, ValueError):
        news = [b"unfinished", *at_start]
    report_limits()
    send(0, b" ".join([verb, *news, *troubles]))


def carry_in() -> None:
    while True:
        head = sys.stdin.buffer.read(8)
        if len(head) < 8:
            os._exit(0)
        number = int.from_bytes(head[:4], "big")
        data = sys.stdin.buffer.read(int.from_bytes(head[4:], "big"))
        try:
            if number == 0:
                obey(data)
            elif data:
                connections[number].sendall(data)
            else:
                connections.pop(number).shutdown(_socket.SHUT_RDWR)
        except (OSError, KeyError):
            pass


def keep_out_of_harms_way() -> None:
    """Only a SIGKILL or SIGSTOP, sent to every process or to this one's id, reaches it now."""
    for name in ("HUP", "INT", "QUIT", "ABRT", "TERM", "USR1", "USR2", "ALRM", "TSTP"):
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
    listener = _socket.socket()
    listener.bind(("127.0.0.1", int(sys.argv[1])))
    listener.listen(256)
    sys.stdout.buffer.write(b"ready\n")
    sys.stdout.buffer.flush()
    _thread.start_new_thread(carry_in, ())
    _thread.start_new_thread(watch_limits, ())
    for number in range(1, 1 << 32):
        connection = _socket.socket(fileno=listener._accept()[0])  # type: ignore[attr-defined]
        connection.setsockopt(_socket.IPPROTO_TCP, _socket.TCP_NODELAY, 1)
        connections[number] = connection
        send(number, b"")
        try:
            _thread.start_new_thread(carry_out, (number, connection))
        except RuntimeError:
            # At the process limit. The relay must live on, to end those processes.
            send(number, b"")


main()
