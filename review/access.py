"""Who may reach a page: whoever has the link's token, by a name that the server answers to, from the page itself."""

import ipaddress
import secrets
import socket
from collections.abc import Collection
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from flask import Request

POLICY = "Content-Security-Policy"
HEADERS = {
    POLICY: "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Access:
    """`host` is the address that the server listens on, and `names` are more that lead to it, as a proxy's does."""

    host: str = "127.0.0.1"
    names: Collection[str] = ()
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))

    @property
    def is_private(self) -> bool:
        return _is_loopback(self.host)

    def link(self, port: int) -> str:
        host = socket.gethostname() if (address := _address(self.host)) and address.is_unspecified else self.host
        return f"http://{f'[{host}]' if ':' in host else host}:{port}/?token={self.token}"

    def refusal(self, request: Request) -> str | None:
        if not self._answers_to(_name(f"//{request.host}")):
            return "This server does not answer to that name. Use the link that it printed, or add --server-name."
        origin = request.headers.get("Origin")
        if (
            origin not in (None, f"http://{request.host}", f"https://{request.host}")
            and _name(origin) not in self.names
        ):
            return "Requests from other sites are refused."
        # The page's own scripts and styles hold no data, and a module's imports cannot carry the token.
        if (request.endpoint or "").rpartition(".")[2] == "static":
            return None
        given = request.args.get("token") or request.headers.get("Authorization", "").removeprefix("Bearer ")
        if not secrets.compare_digest(given.encode(errors="replace"), self.token.encode()):
            return (
                "This link is out of date, or lacks its token. Open the link that Situs printed when it last started."
            )
        return None

    def _answers_to(self, name: str) -> bool:
        """Another site can point its own name at this address, so only known names will do. Any port does: tunnels."""
        if _is_loopback(name) or name in self.names:
            return True
        return not self.is_private and (
            bool(_address(name)) or name in (self.host.lower(), socket.gethostname().lower())
        )


def _name(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    return name == "localhost" or bool((address := _address(name)) and address.is_loopback)
