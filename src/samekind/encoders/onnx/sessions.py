"""Opens onnxruntime's sessions, with the fastest 8-bit kernels that are exact on this CPU."""

from functools import cache

import numpy as np
import onnxruntime

from samekind.encoders.workers import cores

_PROBE = bytes.fromhex(
    "080a3a94010a340a057368617065120177220f436f6e7374616e744f6653686170652a150a0576616c75652a09080110032a"
    "017f4200a001043a000a1a0a01780a0177120179220d4d61744d756c496e74656765723a00120570726f62652a0f08021007"
    "3a024040420573686170655a130a0178120e0a0c080212080a0208400a02084062130a0179120e0a0c080612080a0208400a"
    "02084042040a001015"
)
"""A model that multiplies `x`, of 64 x 64 unsigned bytes, by a matrix of the signed byte 127.

It is kept serialised, because importing onnx would add half a second to a query. Its text is in the tests.
"""


def session_of(graph: bytes, threads: int | None = None) -> onnxruntime.InferenceSession:
    """An onnxruntime session on the CPU for a serialised model. By default it uses all cores."""
    return _session(graph, threads or cores(), unsigned_weights=signed_products_saturate())


@cache
def signed_products_saturate() -> bool:
    """Whether this CPU's products of unsigned and signed bytes come out wrong, as on x86 without VNNI.

    There, pairs of products are summed in 16 bits. onnxruntime's remedy is to make the weights unsigned. It
    would do so on a CPU with VNNI too, where that more than doubles the products' time.
    """
    session = _session(_PROBE, threads=1, unsigned_weights=False)
    (sums,) = session.run(None, {"x": np.full((64, 64), 255, np.uint8)})
    return bool((sums != 64 * 255 * 127).any())


def _session(graph: bytes, threads: int, unsigned_weights: bool) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()  # in case the caller's program loaded it before we did
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3  # errors only
    # Spinning threads would take the cores from those that read the next files.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.add_session_config_entry("session.x64quantprecision", str(int(unsigned_weights)))
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
