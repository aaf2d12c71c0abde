"""Serving a page on this computer only."""

import socket
import threading
import webbrowser

import uvicorn
from starlette.types import ASGIApp

from sim.core.errors import InputError
from sim.web.app import build_app
from sim.web.table import Table

_LOOPBACK = "127.0.0.1"
_SECONDS_TO_STOP = 2


def listen(port: int) -> socket.socket:
    """Port 0 is any that is free. Connections wait from now until `serve` answers them."""
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        raise InputError.of(f"cannot listen there: {error.strerror}", place=f"--port {port}") from None
    # Connections inherit this; without it each small answer waits for the last one's acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket) -> str:
    return f"http://{_LOOPBACK}:{listener.getsockname()[1]}/"


def server_for(page: Table | ASGIApp) -> uvicorn.Server:
    """A table gets the playing page."""
    config = uvicorn.Config(
        build_app(page) if isinstance(page, Table) else page,
        log_level="error",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=_SECONDS_TO_STOP,
    )
    return uvicorn.Server(config)


def serve(page: Table | ASGIApp, listener: socket.socket, open_browser: bool) -> None:
    """Until interrupted."""
    if open_browser:  # in a thread, because opening some browsers waits for them to close
        threading.Thread(target=webbrowser.open, args=(address(listener),), daemon=True).start()
    server_for(page).run(sockets=[listener])
