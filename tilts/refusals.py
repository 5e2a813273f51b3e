"""What a person is told when something cannot be done. Anything else that is raised is our fault."""


class Refusal(Exception):
    """Carries a sentence for the person, the HTTP status that fits, and the input at fault if there is one."""

    status = 409

    def __init__(self, message: str, *, field: str = "") -> None:
        super().__init__(message)
        self.field = field


class Illegal(Refusal):
    """Against the rules, or not possible as things stand."""


class Stale(Refusal):
    """Meant for a moment that has passed."""


class Invalid(Refusal):
    status = 422


class Unidentified(Refusal):
    status = 401


class Forbidden(Refusal):
    status = 403


class Missing(Refusal):
    status = 404


class TooLarge(Refusal):
    status = 413


class TooOften(Refusal):
    status = 429


class Unavailable(Refusal):
    """The database cannot be written to just now."""

    status = 503
