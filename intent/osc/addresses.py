"""Network addresses as people type them."""

import re
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import NamedTuple

from intent.errors import UserError

Host = IPv4Address | IPv6Address

LOOPBACK = IPv4Address("127.0.0.1")
_GREATEST_PORT = 65535
_HOST_AND_PORT = re.compile(r"(?:\[(?P<ipv6>[^\]]+)\]|(?P<host>[^:]*))(?::(?P<port>[0-9]{1,5}))?")


class Endpoint(NamedTuple):
    host: Host
    port: int

    def __str__(self) -> str:
        return f"{self.host}:{self.port}" if self.host.version == 4 else f"[{self.host}]:{self.port}"

    def open_socket(self) -> socket.socket:
        """Return a UDP socket of this address's family that never blocks."""
        udp = socket.socket(socket.AF_INET if self.host.version == 4 else socket.AF_INET6, socket.SOCK_DGRAM)
        udp.setblocking(False)
        return udp


def host_named(name: str) -> Host:
    """Return the address of a computer. A name is looked up once, here, and IPv4 is preferred."""
    name = name.strip()
    if name.casefold() == "localhost":
        return LOOPBACK
    try:
        return ip_address(name)
    except ValueError:
        pass
    # The resolver would read the slip 192.168.1 as 192.168.0.1, which is someone else's computer.
    if not re.fullmatch(r"([\w-]+\.)*(?!0x)[\w-]*[^\W\d][\w-]*\.?", name, re.ASCII | re.IGNORECASE):
        raise UserError(f"'{name}' is not a computer's address, such as 192.168.1.20.")
    try:
        found = socket.getaddrinfo(name, None, type=socket.SOCK_DGRAM)
    except (OSError, UnicodeError):
        raise UserError(f"No computer called '{name}' was found: give its IP address instead.") from None
    return min((ip_address(entry[4][0]) for entry in found), key=lambda host: host.version)


def endpoint_named(text: str, default_port: int = 0) -> Endpoint:
    """Read `HOST:PORT`, `[IPV6]:PORT` or `PORT`, and `HOST` if there is a default. No host means loopback."""
    text = text.strip()
    parts = _HOST_AND_PORT.fullmatch(f":{text}" if text.isdecimal() else text)
    port = int(parts["port"] or default_port) if parts else 0
    if parts is None or not 0 < port <= _GREATEST_PORT:
        raise UserError(
            f"'{text}' is not an OSC address: use HOST:PORT, such as 127.0.0.1:9000, "
            f"with a port from 1 to {_GREATEST_PORT}."
        )
    name = parts["ipv6"] or parts["host"]
    return Endpoint(host_named(name) if name else LOOPBACK, port)
