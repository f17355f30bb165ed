"""Every error that a user can meet. A message is plain text: what failed, and what to do next.

BacktrailError
├── InputError           the request is wrong (exit status 2)
│   ├── NotFoundError
│   ├── NotAllowedError
│   └── ConflictError    somebody else changed it first
├── StorageError         the workspace could not be read or written (exit status 2)
└── OutsideError         an outside service could not be asked (exit status 3)
    ├── CutOffError      a model's reply reached its max_tokens
    ├── QueryRefusedError  a search engine works, but will not take this one search
    └── TooSlowError     it was reached, but gave up on this one request
"""


class BacktrailError(Exception):
    pass


class InputError(BacktrailError):
    pass


class NotFoundError(InputError):
    pass


class NotAllowedError(InputError):
    pass


class ConflictError(InputError):
    pass


class StorageError(BacktrailError):
    pass


class OutsideError(BacktrailError):
    pass


class CutOffError(OutsideError):
    pass


class QueryRefusedError(OutsideError):
    pass


class TooSlowError(OutsideError):
    pass
