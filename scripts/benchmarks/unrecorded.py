"""Runs a command as on a kernel without the `seccomp` call, where nothing can be recorded."""

import ctypes
import errno
import os
import struct
import sys

SET_SECCOMP, SET_NO_NEW_PRIVS, FILTER = 22, 38, 2
SECCOMP = {"x86_64": 317, "aarch64": 277}[os.uname().machine]

# Load the call's number. If it is that one, fail it; if not, allow it.
steps = [
    (0x20, 0, 0, 0),
    (0x15, 0, 1, SECCOMP),
    (0x06, 0, 0, 0x50000 | errno.ENOSYS),
    (0x06, 0, 0, 0x7FFF0000),
]
code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *it) for it in steps))
program = struct.pack("HP", len(steps), ctypes.addressof(code))
prctl, zero = ctypes.CDLL(None).prctl, ctypes.c_ulong(0)
if prctl(SET_NO_NEW_PRIVS, 1, zero, zero, zero) or prctl(SET_SECCOMP, FILTER, program):
    sys.exit("the filter could not be set")
os.execvp(sys.argv[1], sys.argv[1:])
