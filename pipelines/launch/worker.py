"""The life of one local worker process. It imports little, so that it can quieten libraries before they load."""

import multiprocessing
import os
import threading
from multiprocessing.connection import Connection

from ...models.errors import SitusError
from ..cli import configure_process


def serve(pipe: Connection, verbose: bool) -> None:
    """Receive a task, and send back whatever it reports, then None or the error that ended it."""
    configure_process(verbose)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        pipe.recv()(pipe.send)
        pipe.send(None)
    except SitusError as error:
        pipe.send(error)
    except KeyboardInterrupt:
        pass
    # Unloading Beam and the models takes longer than a small task.
    os._exit(0)


def _end_with_parent() -> None:
    """An orphan would go on writing into a folder that the next attempt has taken."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
