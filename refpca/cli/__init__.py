"""The `refpca` command. It reads, calls the library, and writes."""

import logging
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from .._estimator import log
from .arguments import parser
from .terminal import Notices, in_flags


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command. Bad input gives one message on standard error, and the exit status 1."""
    args = parser().parse_args(argv)
    module, function = args.run.split(".")
    notices = Notices(logging.WARNING)
    log.addHandler(notices)
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that unfinished results are cleared away
    try:
        getattr(import_module(f".{module}", __name__), function)(args)
    except (ValueError, OSError, MemoryError) as error:
        print(f"refpca: {in_flags(str(error) or 'Out of memory. Use fewer rows or components.')}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("refpca: Interrupted. Earlier results are as they were.", file=sys.stderr)
        return 130
    finally:
        log.removeHandler(notices)
        signal.signal(signal.SIGTERM, before)
    return 0
