"""What a user is told when a job or a study fails."""

import logging

from service.errors import Problem
from service.store.views import Failure

logger = logging.getLogger(__name__)


def describe_failure(error: Exception) -> Failure:
    """A Problem is meant for the user. Anything else is a defect, told in full only to the log."""
    if isinstance(error, Problem):
        return Failure(code=error.code, detail=error.detail)
    if isinstance(error, MemoryError):
        detail = "The worker ran out of memory. Use fewer samples, or a smaller model."
        return Failure(code="out_of_memory", detail=detail)
    logger.error("The work failed", exc_info=error)
    detail = f"The work stopped with {type(error).__name__}. The service's log says more."
    return Failure(code="internal_error", detail=detail)
