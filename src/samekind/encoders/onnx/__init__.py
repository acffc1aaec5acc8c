"""Converts image towers to ONNX, quantises them to 8 bits, and runs them without PyTorch."""

import os

# onnxruntime's official builds report to Microsoft unless this is set before they are loaded.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
