"""Who may begin a Melee that busy lists have left for its fighter to warm up."""

from tilts.rules.sides import SIDES

from .bout import BoutState
from .night import Night


def waits_only_for(night: Night, jouster_id: str) -> bool:
    """No other person has a part in it, so there may be nobody at the desk. An undone call is still the herald's."""
    melee = night.melee
    if melee is None or melee.state != BoutState.READY or melee.paused_at is not None:
        return False
    people = [melee.knights[side] for side in SIDES if not night.rider(melee, side).computer]
    runs_itself = night.options.auto_lists > 0 and night.options.judge != "herald"
    return runs_itself and people == [jouster_id]
