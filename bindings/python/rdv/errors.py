"""The exceptions of rdv. A bad argument raises ValueError, TypeError or IndexError instead."""


class Error(RuntimeError):
    """Something could not be read, written or run. The message names the file and the frame where they are known."""

    def __init__(self, message: str, file: str | None = None, frame: int | None = None) -> None:
        super().__init__(message)
        self.file = file
        self.frame = frame


class DamagedError(Error):
    """The data is damaged or cut short. Frames from the next key frame on may still be read."""


class DamageWarning(UserWarning):
    """The end of a recording is missing or damaged, so it may have had more frames than can be read."""
