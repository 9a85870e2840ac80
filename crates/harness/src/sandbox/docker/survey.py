"""Lists how a container's files differ from a first look, sooner than the engine can.

It runs inside the relay, whose memory the agent cannot reach. Every change to a file moves its
`ctime`, which no process can set. Any error leaves the listing to the engine.

An entry is a letter (`A`dded, `M`odified, `D`eleted), the mode, the lengths of the path and of the
content, and then those two. The mode is 0 where the content is left for the engine to send.
"""

import _struct
import os
import stat

MOST_ENTRIES = 250_000
FILE_BYTES, ALL_BYTES = 1 << 20, 8 << 20

# What stands for a folder, whose own times say nothing that its entries do not.
FOLDER = 0


def mount_points() -> "set[bytes]":
    with open("/proc/self/mountinfo", "rb") as file:
        points = {line.split(b" ")[4] for line in file}
    return {point.replace(b"\\040", b" ") for point in points}


class Survey:
    def __init__(self) -> None:
        self.mounts = mount_points()
        self.first = self.look()

    def look(self) -> "dict[bytes, int]":
        """A mark for each path that changes whenever its file does."""
        marks, folders = {}, [b"/"]
        while folders:
            for entry in os.scandir(folders.pop()):
                path = entry.path
                if path in self.mounts:
                    continue
                if entry.is_dir(follow_symlinks=False):
                    marks[path] = FOLDER
                    folders.append(path)
                else:
                    status = entry.stat(follow_symlinks=False)
                    marks[path] = (
                        status.st_ctime_ns << 64 | status.st_size << 16 | status.st_mode
                    )
                if len(marks) > MOST_ENTRIES:
                    raise OSError("too many files")
        return marks

    def changes(self) -> bytes:
        if mount_points() != self.mounts:
            raise OSError("a mount may hide files")
        now, first = self.look(), self.first
        entries, room = [], ALL_BYTES
        for path in first.keys() - now.keys():
            # A folder that is gone stands for all that was in it.
            if now.get(path.rpartition(b"/")[0], -1) == FOLDER or path.count(b"/") == 1:
                entries.append(entry(b"D", path))
        changed = [path for path, mark in now.items() if first.get(path) != mark]
        for path in sorted(changed, key=lambda path: path.count(b"/")):
            letter = b"M" if path in first else b"A"
            mode, size = now[path] & 0xFFFF, now[path] >> 16 & (1 << 48) - 1
            if FOLDER in (first.get(path), now[path]) and path in first:
                raise OSError("a file and a folder changed places")
            if not stat.S_ISREG(mode) or size > min(FILE_BYTES, room):
                entries.append(entry(letter, path))
                continue
            file = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
            with open(file, "rb") as opened:
                entries.append(entry(letter, path, mode, opened.read(size)))
            room -= size
        return b"".join(entries)


def entry(letter: bytes, path: bytes, mode: int = 0, content: bytes = b"") -> bytes:
    return letter + _struct.pack(">III", mode, len(path), len(content)) + path + content
