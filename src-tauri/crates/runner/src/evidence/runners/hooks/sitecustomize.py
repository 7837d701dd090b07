"""Loads Orchai's hook, then the module of this name that this one hides, if there is one."""

import os
import sys

_folder = os.path.dirname(os.path.abspath(__file__))
if "ORCHAI_TEST_RUN" in os.environ:
    import orchai_hook  # noqa: F401

sys.path[:] = [entry for entry in sys.path if entry != _folder]
_this = sys.modules.pop(__name__)
try:
    import sitecustomize  # noqa: F401
except ImportError:
    sys.modules[__name__] = _this
