from tilts.fields.values import *  # noqa: F403
