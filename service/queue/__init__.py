"""Wake-ups for the workers. A message carries nothing, so losing or doubling one harms nothing."""

from typing import Any


def __getattr__(name: str) -> Any:
    if name != "Dispatcher":
        raise AttributeError(name)
    from service.workflows.dispatcher import Dispatcher

    return Dispatcher
