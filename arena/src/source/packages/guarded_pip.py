"""Runs pip, but stops it at a dependency that names an address, or Labyrinth's own package.

pip would follow such an address even with --only-binary, and run the setup code that it finds there.
"""

import re
import runpy
import sys
from typing import Any

from pip._internal.req.req_install import InstallRequirement

unguarded = InstallRequirement.__init__


def guarded(self: InstallRequirement, *arguments: Any, **keywords: Any) -> None:
    unguarded(self, *arguments, **keywords)
    if self.req is None or self.req.url:
        sys.exit("Refused: a package depends on an address, and not on a name")
    if re.sub(r"[-_.]+", "-", self.req.name).lower() == "labyrinth-gym":
        sys.exit("Refused: a package depends on labyrinth-gym, which is never taken from an index")


InstallRequirement.__init__ = guarded  # type: ignore[method-assign]
runpy.run_module("pip", run_name="__main__")
