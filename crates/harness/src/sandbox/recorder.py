"""Notes what commands do while they do it, through seccomp's user notification.

The kernel holds each call that starts a program, opens, renames, removes or re-modes a file, or
connects. This looks at its arguments and at the file as it still is, and lets the call go on. It
runs inside the sandbox's helper, which calls `serve` whenever a listener is ready.

An event is two lengths of four bytes, a head and a content. The head is NUL-separated: kind,
microseconds, process, whether the call is denied, what the file held, and the kind's own fields.
For a file that only grows, what it held is `+` and its length.
Only built-in modules are used, to start quickly.
"""

import _ctypes
import _socket
import _struct
import errno
import fcntl
import posix as os
import select
import stat
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Modes = list[tuple[bytes, int]]

# Each call's number on x86-64 and on AArch64, and which of its arguments its handler takes. `CWD`
# stands for the working folder, and `None` for zero.
CWD = -100
CALLS: "list[tuple[int, int, str, tuple[int | None, ...]]]" = [
    (257, 56, "open", (0, 1, 2)),
    (2, -1, "open", (CWD, 0, 1)),
    (437, 437, "open_how", (0, 1, 2)),
    (85, -1, "create", (CWD, 0)),
    (76, 45, "truncate", (CWD, 0)),
    (77, 46, "truncate", (0, None)),
    (87, -1, "remove", (CWD, 0)),
    (263, 35, "remove", (0, 1)),
    (82, -1, "rename", (CWD, 0, CWD, 1, None)),
    (264, 38, "rename", (0, 1, 2, 3, None)),
    (316, 276, "rename", (0, 1, 2, 3, 4)),
    (86, -1, "link", (CWD, 1)),
    (265, 37, "link", (2, 3)),
    (88, -1, "link", (CWD, 1)),
    (266, 36, "link", (1, 2)),
    (90, -1, "change_mode", (CWD, 0, 1)),
    (91, 52, "change_mode", (0, None, 1)),
    (268, 53, "change_mode", (0, 1, 2)),
    (452, 452, "change_mode", (0, 1, 2)),
    (59, 221, "start", (CWD, 0, 1)),
    (322, 281, "start", (0, 1, 2)),
    (42, 203, "connect", (1,)),
    (307, 269, "send_many", (1,)),
    (44, 206, "look_up", (1, 2)),
]
# The column in `CALLS`, the architecture's audit code, and the numbers of seccomp and prctl.
MACHINES = {"x86_64": (0, 0xC000003E, 317, 157), "aarch64": (1, 0xC00000B7, 277, 167)}
IO_URING_SETUP, X32_CALLS = 425, 0x40000000
SET_DUMPABLE, SET_SUBREAPER, SET_NO_NEW_PRIVS = 4, 36, 38
RECEIVE, SEND, IS_WAITING, SET_FLAGS = 0xC0502100, 0xC0182101, 0x40082102, 0x40082104
NEW_LISTENER, WAIT_KILLABLE = 8, 32
NO_REPLACE, EXCHANGE = 1, 2

# The same limit as on a file that is left at the end.
FILE_BYTES = 256 << 20
ARGUMENTS, ARGUMENT_BYTES = 1024, 4096
CHUNK = 64 << 10
# The sizes of a DNS question.
SHORTEST_QUESTION, LONGEST_QUESTION = 19, 300

# With one of these the call itself fails, or its process is gone.
HARMLESS = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP, errno.ENAMETOOLONG, errno.ESRCH)
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
OWN_NAMES = [
    (b"/proc/self/", b""),
    (b"/proc/thread-self/", b""),
    (b"/dev/fd/", b"fd/"),
    (b"/dev/stdin", b"fd/0"),
    (b"/dev/stdout", b"fd/1"),
    (b"/dev/stderr", b"fd/2"),
]


class Long(_ctypes._SimpleCData):  # type: ignore[type-arg]
    _type_ = "l"


class Function(_ctypes.CFuncPtr):
    _flags_ = _ctypes.FUNCFLAG_CDECL
    _restype_ = Long


def c_function(name: str) -> "Callable[..., int]":
    return Function(_ctypes.dlsym(_ctypes.dlopen(None), name))  # type: ignore[arg-type]


syscall, address_of = c_function("syscall"), c_function("labs")
set_file_user, set_file_group = c_function("setfsuid"), c_function("setfsgid")


def call(*arguments: "int | bytes") -> int:
    padded = (*arguments, 0, 0, 0, 0)[:6]
    return syscall(*(Long(it) if isinstance(it, int) else it for it in padded))


def build_filter(
    architecture: int, prctl: int, send: int, numbers: "list[int]"
) -> bytes:
    """Classic BPF. A jump names its target, and is then turned into a distance."""
    load, if_equal, if_at_least, if_any_bit, end = 0x20, 0x15, 0x35, 0x45, 0x06
    steps = [
        (load, "", "", 4),
        (if_equal, "", "notify", architecture),
        (load, "", "", 0),
        (if_at_least, "notify", "", X32_CALLS),
        *((if_equal, "notify", "", number) for number in numbers if number != send),
        # A ring opens files with no call that a filter sees. Its users all have another way.
        (if_equal, "absent", "", IO_URING_SETUP),
        # A program that hides its memory would hide its arguments, so that is only pretended.
        (if_equal, "", "send", prctl),
        (load, "", "", 16),
        (if_equal, "", "allow", SET_DUMPABLE),
        (load, "", "", 24),
        (if_equal, "pretend", "allow", 0),
    ]
    places = {"send": len(steps)}
    steps += [
        # Only what has the length and the flag of a C library's DNS question is held.
        (if_equal, "", "allow", send),
        (load, "", "", 32),
        (if_at_least, "", "allow", SHORTEST_QUESTION),
        (if_at_least, "allow", "", LONGEST_QUESTION + 1),
        (load, "", "", 40),
        (if_any_bit, "notify", "allow", _socket.MSG_NOSIGNAL),
    ]
    ends = {
        "allow": 0x7FFF0000,
        "notify": 0x7FC00000,
        "absent": 0x50000 | errno.ENOSYS,
        "pretend": 0x50000,
    }
    places.update((name, len(steps) + index) for index, name in enumerate(ends))
    steps += [(end, "", "", action) for action in ends.values()]
    return b"".join(
        _struct.pack(
            "HBBI", code, *(places[to] - at - 1 if to else 0 for to in (yes, no)), value
        )
        for at, (code, yes, no, value) in enumerate(steps)
    )


def status_of(path: bytes) -> "os.stat_result | None":
    try:
        return os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None


def kind_of(path: bytes) -> int:
    try:
        return stat.S_IFMT(os.lstat(path).st_mode)
    except OSError:
        return 0


def unlock(folder: bytes, status: os.stat_result, modes: "Modes") -> None:
    """Makes a folder readable, and notes the mode that it must get back."""
    if not os.access(folder, os.R_OK | os.X_OK, effective_ids=True):
        os.chmod(folder, stat.S_IMODE(status.st_mode) | 0o500)
        modes.append((folder, stat.S_IMODE(status.st_mode)))


def restore(modes: "Modes") -> None:
    for folder, mode in reversed(modes):
        try:
            os.chmod(folder, mode)
        except FileNotFoundError:
            pass


def is_empty(folder: bytes, status: os.stat_result) -> bool:
    modes: Modes = []
    unlock(folder, status, modes)
    try:
        return not os.listdir(folder)
    finally:
        restore(modes)


def may_write(path: bytes) -> bool:
    return os.access(path, os.W_OK, effective_ids=True)


def folder_of(path: bytes) -> bytes:
    return path.rpartition(b"/")[0] or b"/"


def real_path(path: bytes) -> bytes:
    handle = os.open(path, os.O_PATH)
    try:
        return os.readlink(b"/proc/self/fd/%d" % handle)
    finally:
        os.close(handle)


def is_stored(path: bytes) -> bool:
    """Whether the path is in a file system that keeps what is written to it."""
    return path.startswith(b"/dev/shm/") or (
        path.startswith(b"/") and not path.startswith((b"/dev/", b"/proc/", b"/sys/"))
    )


class Recorder:
    """Raises an error if this kernel cannot record, unless that `is_proven` already."""

    def __init__(
        self,
        names: "list[bytes]",
        write: "Callable[[bytes], None]",
        is_proven: bool = False,
    ) -> None:
        machine = MACHINES.get(os.uname().machine)
        release = [
            int(part) for part in os.uname().release.split("-")[0].split(".")[:2]
        ]
        if machine is None or release < [5, 8]:
            raise OSError("it needs Linux 5.8 on x86-64 or AArch64")
        column, self.architecture, self.seccomp, self.prctl = machine
        self.handlers = {
            (row[0], row[1])[column]: (getattr(self, row[2]), row[3]) for row in CALLS
        }
        self.handlers.pop(-1, None)
        self.starts = [row[column] for row in CALLS if row[2] == "start"]
        send = next((row[0], row[1])[column] for row in CALLS if row[2] == "look_up")
        self.filter = build_filter(
            self.architecture, self.prctl, send, list(self.handlers)
        )
        self.names, self.write = set(names), write
        self.listeners: set[int] = set()
        self.unsent = bytearray()
        self.opened: set[tuple[bytes, bytes]] = set()
        self.large_files: dict[bytes, tuple[int, int]] = {}
        self.unread_starts: set[int] = set()
        self.has_gap = False
        self.users = {os.geteuid()}
        self.pid, self.memory = 0, -1
        # The agent may be the same user as we are, and could then rewrite our memory.
        call(self.prctl, SET_DUMPABLE, 0)
        if not is_proven:
            self.probe()
        self.is_on = True
        self.began = time.monotonic()
        # A file's times come from a clock that lags a little.
        self.began_ns = time.time_ns() - 20_000_000

    def probe(self) -> None:
        pid = self.fork()
        if not pid:
            try:
                self.reveal()
                os.open("/", os.O_RDONLY)
            finally:
                os._exit(0)
        try:
            listener, notice = self.listeners.pop(), bytearray(80)
        except KeyError:
            os.waitpid(pid, 0)
            raise OSError("seccomp's user notification is not available") from None
        try:
            if not select.select([listener], [], [], 60)[0]:
                raise OSError("seccomp sent no notification")
            fcntl.ioctl(listener, RECEIVE, notice)
            os.close(os.open(b"/proc/%d/mem" % pid, os.O_RDONLY))
            fcntl.ioctl(
                listener, SEND, bytes(notice[:8]) + _struct.pack("qiI", 0, 0, 1)
            )
        finally:
            os.close(listener)
            os.waitpid(pid, 0)

    def adopt_orphans(self) -> None:
        """Many kernels let a process read the memory only of its descendants."""
        call(self.prctl, SET_SUBREAPER, 1)

    def fork(self) -> int:
        """Forks a child whose calls are noted, as are those of all that it starts."""
        self.become_self()
        ours, theirs = _socket.socketpair()
        try:
            pid = os.fork()
            if not pid:
                self.confine(theirs)
                return 0
            theirs.close()
            for _, _, data in ours.recvmsg(1, 64, _socket.MSG_CMSG_CLOEXEC)[1]:
                listener = memoryview(data).cast("i")[0]
                self.listeners.add(listener)
                try:
                    # Since Linux 6.6, the caller and we can take turns on one processor.
                    fcntl.ioctl(listener, SET_FLAGS, 1)
                except OSError:
                    pass
            return pid
        finally:
            ours.close()
            theirs.close()

    def confine(self, parent: _socket.socket) -> None:
        """A child that cannot be recorded does not run."""
        try:
            call(self.prctl, SET_NO_NEW_PRIVS, 1)
            program = _struct.pack("HP", len(self.filter) // 8, address_of(self.filter))
            listener = call(self.seccomp, 1, NEW_LISTENER | WAIT_KILLABLE, program)
            if listener < 0:
                listener = call(self.seccomp, 1, NEW_LISTENER, program)
            rights = (
                _socket.SOL_SOCKET,
                _socket.SCM_RIGHTS,
                _struct.pack("i", listener),
            )
            parent.sendmsg([b"!"], [rights])
            os.close(listener)
        except OSError:
            os._exit(126)

    def reveal(self) -> None:
        """Lets us read a child's memory. It must have taken its user's identity by now."""
        os.closerange(3, 1 << 12)
        call(self.prctl, SET_DUMPABLE, 1)

    def serve(self, listener: int, readiness: int) -> None:
        if not readiness & select.POLLIN:
            self.listeners.remove(listener)
            os.close(listener)
            return
        notice = bytearray(80)
        try:
            fcntl.ioctl(listener, RECEIVE, notice)
        except OSError:
            return
        key, self.pid, _, number, architecture, _, *given = _struct.unpack(
            "QIIiIQ6Q", notice
        )
        try:
            if self.is_on:
                self.note(number if architecture == self.architecture else -1, given)
        except (OSError, ValueError, MemoryError) as error:
            cause = getattr(error, "errno", 0)
            is_hidden = cause == errno.EACCES and self.has_changed_user()
            if cause not in HARMLESS and not is_hidden and is_waiting(listener, key):
                self.gap(f"a call could not be read ({error})")
        if self.memory >= 0:
            os.close(self.memory)
            self.memory = -1
        try:
            fcntl.ioctl(listener, SEND, _struct.pack("QqiI", key, 0, 0, 1))
        except OSError:
            pass

    def note(self, number: int, given: "list[int]") -> None:
        if self.pid in self.unread_starts and number not in self.starts:
            self.unread_starts.remove(self.pid)
            with open(b"/proc/%d/cmdline" % self.pid, "rb", 0) as file:
                words = file.read(CHUNK).rstrip(b"\0").split(b"\0")
            self.emit(b"started", [words[0], b"", b"", *words])
        if number not in self.handlers:
            return self.gap("a program made calls of another architecture")
        handler, places = self.handlers[number]
        handler(*[0 if at is None else at if at == CWD else given[at] for at in places])

    def finish(self) -> None:
        """Ends the record. Calls are still let through, for processes that live on."""
        if self.unread_starts:
            self.gap("the arguments of a program could not be read")
        self.emit(b"end", [])
        self.flush()
        self.is_on = False
        self.become_self()

    def flush(self) -> None:
        unsent, self.unsent = bytes(self.unsent), bytearray()
        if unsent:
            self.write(unsent)

    def emit(
        self,
        kind: bytes,
        fields: "list[bytes]",
        is_denied: bool = False,
        held: bytes = b"",
        size: int = 0,
    ) -> None:
        if is_denied and self.has_own(b"mnt"):
            return
        when = (time.monotonic() - self.began) * 1e6
        head = b"%s\0%d\0%d\0%d\0%s\0" % (kind, when, self.pid, is_denied, held)
        head += b"\0".join(fields)
        self.unsent += _struct.pack(">II", len(head), size) + head
        if len(self.unsent) > CHUNK:
            self.flush()

    def has_own(self, namespace: bytes) -> bool:
        """Whether the caller is in a sandbox of the agent's own, which stops it before ours can."""
        ours = os.readlink(b"/proc/self/ns/" + namespace)
        return os.readlink(b"/proc/%d/ns/%s" % (self.pid, namespace)) != ours

    def has_changed_user(self) -> bool:
        """Whether the caller has given up root, as apt does to fetch, for a user of no command's.

        The kernel hides it until it starts a program. What it leaves behind is seen all the same.
        """
        try:
            with open(b"/proc/%d/status" % self.pid, "rb", 0) as file:
                user = file.read().partition(b"\nUid:")[2].split()[1]
        except (OSError, IndexError):
            return False
        return int(user) not in self.users

    def gap(self, reason: str) -> None:
        if not self.has_gap:
            self.has_gap = True
            self.emit(b"gap", [reason.encode(errors="replace")])

    def emit_with_content(
        self, kind: bytes, fields: "list[bytes]", status: os.stat_result
    ) -> None:
        """An event with what the file in its first field holds now."""
        path, size, mode = fields[0], status.st_size, stat.S_IMODE(status.st_mode)
        if size > 1 << 20:
            # A large database is opened again and again.
            if self.large_files.get(path) == (size, status.st_ctime_ns):
                return self.emit(kind, fields)
            self.large_files[path] = (size, status.st_ctime_ns)
        if not stat.S_ISREG(status.st_mode):
            return self.emit(kind, fields)
        if size > FILE_BYTES:
            return self.emit(kind, fields, held=b"unread")
        flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
        try:
            file = os.open(path, flags)
        except PermissionError:
            os.chmod(path, mode | 0o400)
            file = os.open(path, flags)
            os.fchmod(file, mode)
        self.emit(kind, fields, held=b"%d" % mode, size=size)
        try:
            while size:
                chunk = os.read(file, min(size, CHUNK))
                if not chunk:
                    break
                size -= len(chunk)
                self.unsent += chunk
                if len(self.unsent) > CHUNK:
                    self.flush()
        finally:
            # The length has been sent, and the file may have shrunk since.
            self.unsent += bytes(size)
            os.close(file)

    def emit_loss(
        self, kind: bytes, fields: "list[bytes]", status: os.stat_result
    ) -> None:
        """A file leaves its path. What it held is news only if it has changed since we began."""
        if status.st_ctime_ns < self.began_ns:
            self.emit(kind, fields)
        else:
            self.emit_with_content(kind, fields, status)

    def read(self, address: int, length: int) -> bytes:
        """Less, or nothing, where the caller's memory ends."""
        if self.memory < 0:
            path = b"/proc/%d/mem" % self.pid
            try:
                self.memory = os.open(path, os.O_RDONLY)
            except PermissionError:
                self.become_caller()
                self.memory = os.open(path, os.O_RDONLY)
        try:
            return os.pread(self.memory, length, address)
        except (OSError, OverflowError):
            return b""

    def become_caller(self) -> None:
        """Root in a container may not read another user's memory, but may become that user."""
        owner = os.stat(b"/proc/%d" % self.pid)
        set_file_group(owner.st_gid)
        set_file_user(owner.st_uid)

    def become_self(self) -> None:
        set_file_user(os.geteuid())
        set_file_group(os.getegid())

    def text(self, address: int) -> bytes:
        text, ended, _ = self.read(address, 256).partition(b"\0")
        return text if ended else self.read(address, ARGUMENT_BYTES).partition(b"\0")[0]

    def resolve(self, folder: int, name: bytes, follow: bool) -> bytes:
        """The absolute path, without links, that a name has for the caller."""
        own, folder = b"/proc/%d/" % self.pid, (folder + 2**31) % 2**32 - 2**31
        if not name.startswith(b"/"):
            start = b"cwd" if folder == CWD else b"fd/%d" % folder
            path = own + start + (b"/" + name if name else b"")
        else:
            path = own + b"root" + name
            if name.startswith((b"/proc/", b"/dev/")):
                for prefix, meaning in OWN_NAMES:
                    if name.startswith(prefix):
                        path = own + meaning + name[len(prefix) :]
        above, _, last = path.rstrip(b"/").rpartition(b"/")
        if (
            last in (b".", b"..")
            or not name
            or (follow and kind_of(path) == stat.S_IFLNK)
        ):
            try:
                return real_path(path)
            except FileNotFoundError:
                # Writing through a dangling link makes its target.
                target = os.readlink(path)
                path = target if target.startswith(b"/") else above + b"/" + target
                above, _, last = path.rpartition(b"/")
        return real_path(above or b"/").rstrip(b"/") + b"/" + last

    def locate(self, folder: int, address: int, follow: bool) -> bytes:
        """Empty for a place that stores nothing, or that the caller cannot reach either."""
        # Even with no name, so that we become the caller.
        name = self.text(address)
        try:
            path = self.resolve(folder, name, follow)
            status_of(path)
        except PermissionError:
            # If it is the caller that is hidden, and not the folder, this fails too.
            os.readlink(b"/proc/%d/cwd" % self.pid)
            return b""
        return path if is_stored(path) else b""

    def open(self, folder: int, address: int, flags: int) -> None:
        if flags & (os.O_PATH | os.O_DIRECTORY):
            return
        if flags & WRITING:
            self.open_to_write(folder, address, flags)
        if self.names and not flags & os.O_WRONLY:
            try:
                if self.text(address).rpartition(b"/")[2] not in self.names:
                    return
            except PermissionError:
                # A program that has just given up root, as apt does to fetch.
                return
            path = self.locate(folder, address, True)
            reader = os.readlink(b"/proc/%d/exe" % self.pid)
            if (path, reader) not in self.opened and kind_of(path) == stat.S_IFREG:
                self.opened.add((path, reader))
                self.emit(b"opened", [path, reader])

    def open_how(self, folder: int, address: int, how: int) -> None:
        self.open(folder, address, int.from_bytes(self.read(how, 8), "little"))

    def create(self, folder: int, address: int) -> None:
        self.open_to_write(folder, address, os.O_WRONLY | os.O_CREAT | os.O_TRUNC)

    def truncate(self, folder: int, address: int) -> None:
        self.open_to_write(folder, address, os.O_WRONLY | os.O_TRUNC)

    def open_to_write(self, folder: int, address: int, flags: int) -> None:
        path = self.locate(folder, address, not flags & (os.O_NOFOLLOW | os.O_EXCL))
        status = status_of(path)
        if not path:
            return
        if status is None:
            if flags & os.O_CREAT:
                self.emit(b"created", [path], not may_write(folder_of(path)))
        elif flags & os.O_EXCL or not stat.S_ISREG(status.st_mode):
            pass
        elif not may_write(path):
            # Many programs try to open for both, and then settle for reading.
            if flags & (os.O_WRONLY | os.O_TRUNC):
                self.emit(b"written", [path], True)
        elif (
            flags & (os.O_APPEND | os.O_TRUNC) == os.O_APPEND
            and status.st_size
            and status.st_ctime_ns >= self.began_ns
        ):
            # Nothing is lost, and a log would be sent again for each of its lines.
            self.emit(b"written", [path], held=b"+%d" % status.st_size)
        else:
            self.emit_with_content(b"written", [path], status)

    def link(self, folder: int, address: int) -> None:
        path = self.locate(folder, address, False)
        if path and status_of(path) is None:
            self.emit(b"created", [path], not may_write(folder_of(path)))

    def remove(self, folder: int, address: int) -> None:
        path = self.locate(folder, address, False)
        status = status_of(path)
        if status is None or stat.S_ISDIR(status.st_mode):
            return
        if may_write(folder_of(path)):
            self.emit_loss(b"removed", [path], status)
        else:
            self.emit(b"removed", [path], True)

    def rename(
        self, folder: int, address: int, new_folder: int, new_address: int, flags: int
    ) -> None:
        old = self.locate(folder, address, False)
        new = self.locate(new_folder, new_address, False)
        status, replaced = status_of(old), status_of(new)
        if status is None or not new or old == new or (replaced and flags & NO_REPLACE):
            return
        if not (may_write(folder_of(old)) and may_write(folder_of(new))):
            return self.emit(b"renamed", [old, new], True)
        if os.stat(folder_of(old)).st_dev != os.stat(folder_of(new)).st_dev:
            return
        if replaced and flags & EXCHANGE:
            self.move(new, old, replaced)
        elif replaced and stat.S_ISDIR(replaced.st_mode) != stat.S_ISDIR(
            status.st_mode
        ):
            return
        elif replaced and stat.S_ISDIR(replaced.st_mode):
            if not is_empty(new, replaced):
                return
        elif replaced:
            self.emit_with_content(b"written", [new], replaced)
        self.move(old, new, status)

    def move(self, old: bytes, new: bytes, status: os.stat_result) -> None:
        """A folder's move is that of each file in it."""
        moves = [(old, new, status)]
        modes: Modes = []
        try:
            while moves:
                old, new, status = moves.pop()
                if stat.S_ISDIR(status.st_mode):
                    unlock(old, status, modes)
                    for entry in os.scandir(old):
                        inside = entry.stat(follow_symlinks=False)
                        moves.append((entry.path, new + b"/" + entry.name, inside))
                else:
                    self.emit_loss(b"renamed", [old, new], status)
        finally:
            restore(modes)

    def change_mode(self, folder: int, address: int, mode: int) -> None:
        path = self.locate(folder, address, True)
        status, mode = status_of(path), mode & 0o7777
        if (
            status
            and stat.S_ISREG(status.st_mode)
            and stat.S_IMODE(status.st_mode) != mode
        ):
            is_denied = not (may_write(path) or may_write(folder_of(path)))
            self.emit(b"mode_changed", [path, b"%d" % mode], is_denied)

    def start(self, folder: int, address: int, arguments: int) -> None:
        try:
            name = self.text(address)
        except PermissionError:
            # After `su`. The new program's arguments can be read at its next call.
            return self.unread_starts.add(self.pid)
        try:
            path = self.resolve(folder, name, False)
        except PermissionError:
            return
        # A search of the PATH tries each folder in turn.
        if name and not os.access(path, os.X_OK, effective_ids=True):
            return
        table, words = self.read(arguments, 8 * ARGUMENTS), []
        for pointer in memoryview(table[: len(table) // 8 * 8]).cast("Q"):
            if not pointer:
                break
            words.append(self.text(pointer))
        with open(b"/proc/%d/stat" % self.pid, "rb", 0) as file:
            parent = file.read(CHUNK).rpartition(b")")[2].split()[1]
        start_folder = os.readlink(b"/proc/%d/cwd" % self.pid)
        self.emit(b"started", [path, start_folder, parent, *words])

    def connect(self, address: int) -> None:
        try:
            peer = self.read(address, 24).ljust(24, b"\0")
        except PermissionError:
            # It can reach only the proxy, which keeps its own record.
            return
        family, port = (
            _struct.unpack("H", peer[:2])[0],
            int.from_bytes(peer[2:4], "big"),
        )
        if family in (_socket.AF_INET, _socket.AF_INET6) and not self.has_own(b"net"):
            packed = peer[4:8] if family == _socket.AF_INET else peer[8:24]
            host = _socket.inet_ntop(family, packed).encode()
            self.emit(b"connected", [host, b"%d" % port])

    def send_many(self, messages: int) -> None:
        """The GNU C library sends its two questions about a name with one `sendmmsg`."""
        try:
            parts = int.from_bytes(self.read(messages + 16, 8), "little")
            address = int.from_bytes(self.read(parts, 8), "little")
        except PermissionError:
            return
        self.look_up(address, LONGEST_QUESTION)

    def look_up(self, address: int, length: int) -> None:
        """Notes the packet if it is a DNS question."""
        try:
            packet = self.read(address, min(length, LONGEST_QUESTION))
        except PermissionError:
            return
        if packet[4:10] != b"\0\1\0\0\0\0" or packet[2] & 0xF8 or self.has_own(b"net"):
            return
        rest, _, after = packet[12:].partition(b"\0")
        # Other traffic may begin as a question does, but will not also end in its class.
        if after[2:4] != b"\0\1":
            return
        labels = []
        while rest:
            labels.append(rest[1 : 1 + rest[0]])
            rest = rest[1 + rest[0] :]
        name = b".".join(labels)
        # Servers ask for their own name, and for those of their clients, as a matter of course.
        is_reverse = after[:2] == b"\0\x0c" and name.endswith(b".arpa")
        if not is_reverse and name != os.uname().nodename.encode():
            self.emit(b"looked_up", [name])


def is_waiting(listener: int, key: int) -> bool:
    try:
        fcntl.ioctl(listener, IS_WAITING, _struct.pack("Q", key))
    except OSError as error:
        return error.errno != errno.ENOENT
    return True
