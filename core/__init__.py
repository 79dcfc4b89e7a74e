"""The engine. It imports no widget."""

import os

# onnxruntime reports usage to its makers unless this is set before it is first imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# Our matrices are small, and idle BLAS threads spin on the cores that the encoder needs.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
