"""The life of one local worker process. It imports little, so that it can quieten libraries before they load."""

import atexit
import gc
import logging
import multiprocessing
import os
import signal
import threading
import warnings
from importlib import import_module
from typing import TYPE_CHECKING

from ...models.errors import SitusError
from ...transforms.io.files import set_store_options, shut_others_out

if TYPE_CHECKING:
    from multiprocessing.connection import Connection


def configure_process(verbose: bool) -> None:
    """Keep files private, libraries quiet, and each process on one core. Call it before importing them."""
    shut_others_out()
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    # Arrow's allocator would hand each batch's memory back to the system at once, only to fault it in again.
    os.environ.setdefault("MIMALLOC_PURGE_DELAY", "5000")
    # Beam's import and each batch make up to a million lasting objects, and scanning them finds next to no garbage.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    logging.basicConfig(level=logging.INFO)
    logging.disable(logging.NOTSET if verbose else logging.CRITICAL)
    if not verbose:
        os.environ.setdefault("GRPC_VERBOSITY", "NONE")
        warnings.simplefilter("ignore")


def serve(pipe: "Connection", beam_arguments: tuple[str, ...], verbose: bool, importing: str | None) -> None:
    """Ask for each task by sending None, and send back whatever it reports, or the error that ends it."""
    join_pool(beam_arguments, verbose)
    try:
        if importing:
            import_module(importing)
        while True:
            pipe.send(None)
            pipe.recv()(pipe.send)
    except SitusError as error:
        pipe.send(error)
    except (KeyboardInterrupt, EOFError, ConnectionError):
        pass
    # Unloading Beam and the models takes longer than a small task.
    os._exit(0)


def join_pool(beam_arguments: tuple[str, ...], verbose: bool) -> None:
    """Prepare a worker process. On Ctrl-C the launcher ends it."""
    configure_process(verbose)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    set_store_options(beam_arguments)


def _end_with_parent() -> None:
    """An orphan would go on writing into a folder that the next attempt has taken."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
