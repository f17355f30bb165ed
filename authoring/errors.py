"""Every error that a user can meet. A message is plain text: what failed, and what to do next.

BacktrailError
├── InputError           the request is wrong (exit status 2)
│   ├── NotFoundError
│   ├── NotAllowedError
│   ├── UnclearColumnError  a person must say which column of a file to read
│   └── ConflictError    somebody else changed it first
├── CallNotMadeError     a model or an engine was not asked, so nothing is recorded (exit status 2)
│   ├── ForbiddenServiceError  the set does not let that service see this text
│   └── StoppedError     the run was cancelled, has reached its cap or has given up
├── StorageError         the workspace could not be read or written (exit status 2)
└── OutsideError         an outside service could not be asked (exit status 3)
    ├── BusyError        a model's server had a passing fault, so a retry may work
    ├── UnusableReplyError  a model did reply, but that one reply is of no use
    │   └── CutOffError  it reached its max_tokens
    ├── QueryRefusedError  a search engine works, but will not take this one search
    └── TooSlowError     a service was reached, but gave up on this one request
"""


class BacktrailError(Exception):
    pass


class InputError(BacktrailError):
    pass


class NotFoundError(InputError):
    pass


class NotAllowedError(InputError):
    pass


class UnclearColumnError(InputError):
    def __init__(self, message: str, role: str) -> None:
        super().__init__(message)
        self.role = role
        """What the column is needed for: `id` or `answer`."""


class ConflictError(InputError):
    pass


class CallNotMadeError(BacktrailError):
    pass


class ForbiddenServiceError(CallNotMadeError):
    pass


class StoppedError(CallNotMadeError):
    pass


class StorageError(BacktrailError):
    pass


class OutsideError(BacktrailError):
    pass


class BusyError(OutsideError):
    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after
        """The seconds that the server asked us to wait, if it said."""


class UnusableReplyError(OutsideError):
    pass


class CutOffError(UnusableReplyError):
    pass


class QueryRefusedError(OutsideError):
    pass


class TooSlowError(OutsideError):
    pass


def outside_error(message: str, *, is_unusable_reply: bool) -> OutsideError:
    """Return the error for a fault that was kept as data, such as a reply's `problem`."""
    return UnusableReplyError(message) if is_unusable_reply else OutsideError(message)
