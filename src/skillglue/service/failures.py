"""The service's log, and how it records a failure."""

import logging
import traceback

log = logging.getLogger("skillglue.service")


def log_failure(where: str, error: BaseException) -> None:
    """The message is left out, since it may quote a learner's data."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    log.error("%s in %s:\n%s", type(error).__name__, where, frames)
