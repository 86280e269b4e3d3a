"""Label a run's events, or its mentions, relations and concepts, in a browser."""

import argparse
import socket
import sys
from contextlib import suppress

from ..models.errors import SitusError
from ..review.labelling.samplers import SAMPLERS
from .local_paths import local_path

_USUAL_PORT = 8642


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--run", required=True, metavar="DIR", help="a result of `situs notes` or `situs questions`")
    parser.add_argument(
        "--analysis", metavar="DIR", help="its `situs analyze` (without it, a batch has identical sentences only)"
    )
    parser.add_argument("--store", required=True, type=local_path, metavar="FILE", help="keeps the labels; made if new")
    parser.add_argument("--procedures", metavar="DIR", help="procedure files, beside those that the run had")
    parser.add_argument("--vocabulary", metavar="DIR", help="for questions (default: the run's)")
    start = parser.add_mutually_exclusive_group()
    start.add_argument("--models", metavar="DIR", help="the model to start from (default: the starter)")
    start.add_argument("--from-scratch", action="store_true", help="for notes: start from a model that knows nothing")
    parser.add_argument("--sampler", choices=SAMPLERS, default="situs", help="chooses the next item (default: situs)")
    group = parser.add_argument_group("server")
    group.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: this machine alone)")
    group.add_argument("--port", type=int, metavar="N", help=f"default: {_USUAL_PORT}, or a free one if that is taken")
    group.add_argument(
        "--server-name", action="append", default=[], metavar="NAME", help="another name that it is reached by"
    )


def run(args: argparse.Namespace) -> None:
    from waitress.server import create_server

    from ..review.labelling.access import Access
    from ..review.labelling.server import create_app
    from .label_project import open_project

    access = Access(args.host, [name.lower() for name in args.server_name])
    with _listen(args.host, args.port) as listener:
        project = open_project(args)
        # A request gives up the interpreter lock hundreds of times, and waits this long for retraining to return it.
        sys.setswitchinterval(0.0002)
        server = create_server(
            create_app(project, access), sockets=[listener], ident="situs", max_request_body_size=1 << 20
        )
        for notice in project.notices:
            print(notice)
        if not access.is_private:
            print(
                "Other machines can connect, and the connection is not encrypted. docs/labelling.md shows safer ways."
            )
        print(f"Labels are saved in {args.store} as you go. Stop with Ctrl+C.")
        print(f"Open {access.link(listener.getsockname()[1])}", flush=True)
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
