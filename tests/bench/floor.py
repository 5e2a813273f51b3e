"""The least that a server could do: when any client speaks, one ready frame is written to every other socket."""

import selectors
import socket
import struct
import sys

size = int(sys.argv[1])
FRAME = struct.pack("!BBH", 0x81, 126, size) + b"x" * size
listener = socket.create_server(("127.0.0.1", 0), backlog=4096)
print(f"127.0.0.1:{listener.getsockname()[1]}/", flush=True)
selector, clients = selectors.DefaultSelector(), []
selector.register(listener, selectors.EVENT_READ)
while events := selector.select(60):
    for key, _ in events:
        if key.fileobj is listener:
            selector.register(listener.accept()[0], selectors.EVENT_READ)
        elif (heard := key.fileobj.recv(4096)).startswith(b"GET"):
            key.fileobj.send(b"HTTP/1.1 101 Switching Protocols\r\n\r\n" + FRAME)
            clients.append(key.fileobj)
        elif heard:
            for client in clients:
                client.send(FRAME)
        else:
            sys.exit()
