"""The options of a command that serves pages, and its server."""

import socket
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...models.errors import SitusError
from ..options import Command, option, repeated

if TYPE_CHECKING:
    from flask import Blueprint

_USUAL_PORT = 8642


@dataclass(kw_only=True)
class ServesPages(Command):
    host: str = option("ADDRESS", "the address to listen on (default: 127.0.0.1, for this machine only)", "127.0.0.1")
    port: int | None = option("N", f"the port (default: {_USUAL_PORT}, or a free one if that is taken)", type=int)
    server_name: list[str] = repeated("NAME", "another host name by which browsers reach this server")

    def serve(self, open_pages: Callable[[str], Mapping[str, "Blueprint"]]) -> None:
        """Until Ctrl+C. `open_pages` gives them by path, and is called with the token once the port is ours."""
        from waitress.server import create_server

        from ...review.access import Access
        from ...review.server import LARGEST_REQUEST, create_app

        access = Access(self.host, [name.lower() for name in self.server_name])
        with _listen(self.host, self.port) as listener:
            app = create_app(access, open_pages(access.token))
            # A request gives up the interpreter lock hundreds of times, and waits this long to get it back.
            sys.setswitchinterval(0.0002)
            server = create_server(app, sockets=[listener], ident="situs", max_request_body_size=LARGEST_REQUEST)
            if not access.is_private:
                print("Other machines can connect, without encryption. docs/labelling.md shows safer ways.")
            print(f"Stop with Ctrl+C.\nOpen {access.link(listener.getsockname()[1])}", flush=True)
            server.run()


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with suppress(OSError):
            return socket.create_server((host, _USUAL_PORT), family=family)
    try:
        return socket.create_server((host, port or 0), family=family)
    except (OSError, OverflowError, TypeError) as error:
        raise SitusError(f"Cannot listen on {host}, port {port or 0}. Choose another --port or --host.") from error
