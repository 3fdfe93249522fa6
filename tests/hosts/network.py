"""Keeps a real host off the network: where the system allows, it runs in a namespace that has loopback alone.

Run as a program, this file holds the namespace open. It makes the mocks' listening sockets in there and passes them
out, so that the mocks can stay in the test's own process.
"""
import fcntl
import functools
import os
import shutil
import socket
import struct
import subprocess
import sys

SIOCSIFFLAGS = 0x8914
IFF_UP = 1

# Without root, a user namespace gives the right to make a network one.
UNSHARE = ["--net"] if os.geteuid() == 0 else ["--net", "--map-current-user", "--keep-caps"]
NSENTER = ["--net"] if os.geteuid() == 0 else ["--net", "--user", "--preserve-credentials"]


@functools.cache
def can_isolate():
    if not (shutil.which("unshare") and shutil.which("nsenter")):
        return False
    probe = ["unshare", *UNSHARE, sys.executable, __file__]
    return subprocess.run(probe, stdin=subprocess.DEVNULL, capture_output=True, check=False).returncode == 0


class Network:
    """`prefix` goes before a command to run it inside. The command keeps the pid of the process that was started."""

    def __init__(self, sandbox):
        self.prefix = []
        if can_isolate():
            self.channel, theirs = socket.socketpair()
            sandbox.enter_context(self.channel)
            with theirs:
                holder = sandbox.spawn(shutil.which("unshare"), *UNSHARE, sys.executable, __file__, stdin=theirs)
            assert self.channel.recv(1), "the network namespace could not be made"
            self.prefix = [shutil.which("nsenter"), "--target", str(holder.pid), *NSENTER]

    def listen(self):
        """A socket that listens on a free loopback port inside."""
        if not self.prefix:
            return socket.create_server(("127.0.0.1", 0))
        self.channel.send(b".")
        _, (descriptor,), _, _ = socket.recv_fds(self.channel, 1, 1)
        return socket.socket(fileno=descriptor)


def hold_namespace():
    with socket.socket() as control:
        fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    if os.path.samestat(os.fstat(0), os.stat(os.devnull)):
        return  # Only a probe.
    with socket.socket(fileno=0) as channel:
        channel.send(b".")
        while channel.recv(1):
            with socket.create_server(("127.0.0.1", 0)) as listener:
                socket.send_fds(channel, [b"."], [listener.fileno()])


if __name__ == "__main__":
    hold_namespace()
