"""Running the application in this process."""

import ctypes
import gc
import logging
import socket
import sys
from ipaddress import ip_address

import uvicorn

from skillglue.model import InputError
from skillglue.service.app import create_app
from skillglue.service.failures import log
from skillglue.service.state import Service

_SWITCH_SECONDS = 0.001  # how long a busy thread may keep a small request waiting, each time


def listen(host: str, port: int) -> socket.socket:
    """Bind the port. It refuses connections until `run` starts."""
    try:
        family, kind, protocol, _, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        listener = socket.socket(family, kind, protocol)
        if sys.platform != "win32":  # where it would let two servers share the port
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", "it is no host name")
        raise InputError(f"cannot listen on {host}, port {port}: {cause}. Use --host or --port.") from error
    return listener


def is_loopback(listener: socket.socket) -> bool:
    return ip_address(listener.getsockname()[0]).is_loopback


def url_of(listener: socket.socket) -> str:
    address, port = listener.getsockname()[:2]
    host = (
        "localhost" if ip_address(address).is_unspecified else f"[{address}]" if ":" in address else address
    )
    return f"http://{host}:{port}"


def settle_memory() -> None:
    """After a load, free the old catalog and freeze the new, since collecting it would stall requests."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()
    # glibc keeps what each thread has freed for that thread alone, and catalogs are built on many.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def run(service: Service, listener: socket.socket) -> None:
    """Serve until interrupted. The log goes to stderr."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    log.setLevel(logging.INFO)
    sys.setswitchinterval(_SWITCH_SECONDS)
    # uvicorn's access log would hold learners' ids and sign-in codes.
    config = uvicorn.Config(
        create_app(service),
        access_log=False,
        log_config=None,
        proxy_headers=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=10,
    )
    uvicorn.Server(config).run([listener])
