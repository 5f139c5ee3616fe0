"""Ends the server when the editor that started it has died."""

from __future__ import annotations

import os
import sys
import threading
import time

_SECONDS_BETWEEN_CHECKS = 1.0


def exit_with(process_id: int) -> None:
    # An id that is unknown from the start belongs to another container or machine, and says nothing.
    if process_id > 0 and _is_alive(process_id):
        threading.Thread(target=_watch, args=(process_id,), name="watchdog", daemon=True).start()


def _watch(process_id: int) -> None:
    while _is_alive(process_id):
        time.sleep(_SECONDS_BETWEEN_CHECKS)
    os._exit(1)


if sys.platform == "win32":
    import _winapi

    def _is_alive(process_id: int) -> bool:
        try:
            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, process_id)
        except OSError as error:
            return isinstance(error, PermissionError)
        try:
            return _winapi.WaitForSingleObject(handle, 0) == _winapi.WAIT_TIMEOUT
        finally:
            _winapi.CloseHandle(handle)

else:

    def _is_alive(process_id: int) -> bool:
        try:
            os.kill(process_id, 0)
        except OSError as error:
            return isinstance(error, PermissionError)
        return True
