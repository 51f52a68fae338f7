"""Errors whose message is written for the user: one line that names the cause."""


class VerifyError(Exception):
    """The base of every error that is not a bug."""


class InputError(VerifyError):
    """A file, claim or option that cannot be used."""


class PasswordNeeded(InputError):
    """An encrypted PDF whose password is missing or wrong."""


class NoRecords(InputError):
    """A file that was understood, and that holds no spans or logs: metrics, or an export of nothing."""

    @classmethod
    def of_metrics(cls, name: str) -> "NoRecords":
        return cls(f"{name} is a file of metrics, which are not read. Supply spans or logs.")


class ModelError(VerifyError):
    """A model that cannot be fetched or loaded, or whose process crashed."""


class ModelsMissing(ModelError):
    """Models that have not been pulled yet."""

    names: tuple[str, ...] = ()  # the starter models that the work lacks


class StoreError(VerifyError):
    """The database cannot be read or written."""


class Cancelled(VerifyError):
    """The user stopped the work."""

    def __init__(self) -> None:
        super().__init__("Cancelled.")
