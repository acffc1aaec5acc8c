"""Image towers in onnxruntime: converted once, quantised to 8 bits, and run without torch."""

import os

# Its official builds report to Microsoft unless this is set before they are loaded.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
