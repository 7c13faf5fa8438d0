import os
import threading


def watch_parent() -> threading.Event:
    """A line on stdin asks for a checkpoint and an end. The end of stdin means that Rigbook was killed."""
    stop = threading.Event()

    def watch() -> None:
        while os.read(0, 64):
            stop.set()
        # At once, since a resumed run may be about to use this folder.
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    return stop
