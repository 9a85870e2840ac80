"""Listens on a loopback port, and carries each connection over standard input and output.

A frame is a connection's number and a length, four bytes each, and then that many bytes. The first
frame of a connection opens it, and a later empty one ends it in that direction.
"""

import _socket
import _thread
import os
import sys

writing = _thread.allocate_lock()
connections: "dict[int, _socket.socket]" = {}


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


def carry_in() -> None:
    while True:
        head = sys.stdin.buffer.read(8)
        if len(head) < 8:
            os._exit(0)
        number = int.from_bytes(head[:4], "big")
        data = sys.stdin.buffer.read(int.from_bytes(head[4:], "big"))
        try:
            if data:
                connections[number].sendall(data)
            else:
                connections.pop(number).shutdown(_socket.SHUT_RDWR)
        except (OSError, KeyError):
            pass


def main() -> None:
    listener = _socket.socket()
    listener.bind(("127.0.0.1", int(sys.argv[1])))
    listener.listen(256)
    sys.stdout.buffer.write(b"ready\n")
    sys.stdout.buffer.flush()
    _thread.start_new_thread(carry_in, ())
    for number in range(1, 1 << 32):
        connection = _socket.socket(fileno=listener._accept()[0])  # type: ignore[attr-defined]
        connection.setsockopt(_socket.IPPROTO_TCP, _socket.TCP_NODELAY, 1)
        connections[number] = connection
        send(number, b"")
        _thread.start_new_thread(carry_out, (number, connection))


main()
