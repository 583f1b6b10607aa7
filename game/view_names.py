"""Where the limb can be seen. The command line needs this before anything slow is imported."""

from typing import Literal

ViewName = Literal["screen", "ar", "vr"]
