"""The engine: everything but the window and the command line. It imports no Qt widget."""

import locale
import os
import sys
import time

STARTED = time.time()  # a file that changed after this may differ from the code that is running

# onnxruntime reports usage to its makers unless this is set before it is first imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# Our matrices are small, and idle BLAS threads spin on the cores that the encoder needs.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# PyTorch's idle threads spin too, which made the learned renderer ten times as slow under load.
os.environ.setdefault("OMP_WAIT_POLICY", "passive")
if sys.platform == "win32":
    # PocketSphinx hands UTF-8 paths to the C library, which would not find a user called José.
    locale.setlocale(locale.LC_CTYPE, ".UTF8")
