"""Open an ONNX model on one thread, with ONNX Runtime's telemetry off."""

import os
from pathlib import Path
from typing import Any


def open_session(path: Path | str) -> Any:
    # Official builds report to Microsoft unless this is set before they load. Situs never uses the network.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # In case the user's own program has loaded it already.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    # A plan for each of thousands of shapes would cost more memory than it saves time.
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
