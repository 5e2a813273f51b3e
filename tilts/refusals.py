"""What a person is told when something cannot be done. Anything else that is raised is our fault."""


class Refusal(Exception):
    """Carries a sentence for the person, the HTTP status that fits, and the input at fault if there is one."""

    status = 409
    way_back = ""  # the page on which whoever has lost their place can ask for it

    def __init__(self, message: str, *, field: str = "", for_typists: str = "") -> None:
        """`for_typists` may name commands, flags and variables. No page shows it, nor the double click's window."""
        super().__init__(message)
        self.field = field
        self.for_typists = for_typists

    @property
    def body(self) -> dict[str, object]:
        """As every door reports it in JSON."""
        return {"detail": str(self), "field": self.field} if self.field else {"detail": str(self)}


class Illegal(Refusal):
    """Against the rules, or not possible as things stand."""


class NameTaken(Illegal):
    """A name that somebody has already, who may well be the person asking."""


class Stale(Refusal):
    """Meant for a moment that has passed."""


class Unconfirmed(Refusal):
    """Possible, but only once the person has seen what follows from it."""

    def __init__(self, consequences: list[str]) -> None:
        super().__init__(" ".join(["Confirm to go on.", *consequences]), field="confirm")
        self.consequences = consequences

    @property
    def body(self) -> dict[str, object]:
        return {**super().body, "consequences": self.consequences}


class Invalid(Refusal):
    status = 422


class Malformed(Refusal):
    status = 400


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
