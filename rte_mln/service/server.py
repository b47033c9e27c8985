"""Listen, and stop when asked."""

import logging
import re
import signal
import socket
from collections.abc import Collection

import uvicorn

from rte_mln.errors import BadInputError, RunError
from rte_mln.model.model import Model
from rte_mln.service.app import create_app
from rte_mln.service.guard import is_loopback
from rte_mln.service.limits import Limits
from rte_mln.service.worker import Worker

_log = logging.getLogger(__name__)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        problem = f"cannot listen on {host}:{port}: {error.strerror}. Try another `port=`."
        raise RunError(problem) from error
    # Without this, a reply's body waits 40 ms for the client to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(
    model: Model,
    threshold: float | None,
    host: str,
    port: int,
    limits: Limits,
    token: str | None,
    hosts: Collection[str],
) -> None:
    """Returns after SIGTERM or Ctrl-C, once the requests in hand are answered."""
    if not (token or is_loopback(host)):
        raise BadInputError(
            f"other machines can reach {host}, so it needs a token. Set RTE_MLN_TOKEN."
        )
    with _listen(host, port) as listener:
        worker = Worker(model, limits)
        try:
            worker.wait_until_ready()
            proxies = {re.sub(r"^https?://|(?<!:):\d+/?$|/$", "", name.lower()) for name in hosts}
            app = create_app(worker, model, threshold, limits, token, host.lower(), proxies)
            config = uvicorn.Config(
                app, access_log=False, log_level="error", lifespan="off", ws="none"
            )
            server = uvicorn.Server(config)
            # Uvicorn raises the signal again when it has finished, which would look like a failure.
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, server.handle_exit)
            shown = f"[{host}]" if ":" in host else host
            _log.info("Serving %s at http://%s:%d/", model.name, shown, listener.getsockname()[1])
            server.run([listener])
        finally:
            worker.stop()
