"""What every server of ours asks before it listens beyond this machine."""

import ipaddress
import os

from makolet.errors import MakoletError


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def required_token(host: str, variable: str) -> str | None:
    token = os.environ.get(variable)
    if not token and not is_loopback(host):
        raise MakoletError(
            f"Serving on {host} needs a token. Set {variable}, and give it to each client."
        )
    return token or None
