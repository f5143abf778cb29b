"""Keeping a public site from leading the crawler to a private address.

A name is resolved once, and connections go to the addresses that were judged, so a name
that answers differently the second time gains nothing.
"""

import ipaddress
import socket
from dataclasses import dataclass

from topictide.collect.web.limits import PageError

# IPv6 addresses that stand for the IPv4 address in their last 32 bits.
IPV4_INSIDE = tuple(map(ipaddress.IPv6Network, ("::ffff:0:0/96", "::/96", "64:ff9b::/96")))
# VPN clients answer every name with an address from this range, and relay what is sent there.
RELAYED = ipaddress.ip_network("198.18.0.0/15")
# Each dead address costs a timeout.
MOST_ADDRESSES = 3


@dataclass(frozen=True)
class Destination:
    addresses: tuple[str, ...]
    is_private: bool


def is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address):
        if any(address in network for network in IPV4_INSIDE):
            address = ipaddress.IPv4Address(address.packed[-4:])
        elif address.is_site_local or address.sixtofour:
            return False
    return address.is_global and not address.is_multicast


def locate(host: str, *, is_proxied: bool) -> Destination:
    """Where a host is. One with any public address is public, and is reached by those alone."""
    try:
        answers = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        if is_proxied:  # Behind a proxy, often only the proxy can resolve public names.
            return Destination((), is_private="." not in host or host.endswith(".localhost"))
        raise PageError("its host name is not known", "down") from error
    addresses = list(dict.fromkeys(str(answer[4][0]) for answer in answers))
    public = [
        address
        for address in addresses
        if is_public(address) or (address != host and ipaddress.ip_address(address) in RELAYED)
    ]
    usable = public or addresses
    # The last is kept because resolvers list one family first, and the route for it may be missing.
    return Destination((*usable[:-1][: MOST_ADDRESSES - 1], usable[-1]), is_private=not public)
