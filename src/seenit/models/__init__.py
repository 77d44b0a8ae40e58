"""Every model, behind a small protocol. Runtimes are imported only when a model is first used."""

import os
import sys

# Set before any runtime loads, and inherited by subprocesses: nothing reports usage.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("HF_HUB_VERBOSITY", "error")
# PyTorch and CTranslate2 each ship an OpenMP runtime, and Intel's aborts when it meets a second copy.
os.environ.setdefault("KMP_DUPLICATE_LIB_OK", "TRUE")
# Models run side by side, so a thread that has no work should give its core up instead of spinning.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1" if sys.platform == "linux" else "0")
