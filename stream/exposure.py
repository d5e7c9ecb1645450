"""The rule for every server: loopback, or a credential."""

import ipaddress

from lexicons.errors import GhotonaError

SHORTEST_TOKEN = 12


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def check_exposure(host: str, token: str | None, variable: str) -> None:
    """`variable` is the one that sets the token."""
    if not is_loopback(host) and not token:
        raise GhotonaError(f"Other machines can reach {host}. Set {variable} to a long secret to serve there.")
    if token and len(token) < SHORTEST_TOKEN:
        raise GhotonaError(f"{variable} is too easy to guess. Use at least {SHORTEST_TOKEN} characters.")
