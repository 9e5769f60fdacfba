"""The check that a requested device exists, made before any training starts."""

import shutil
import subprocess


def require(device: str) -> None:
    if device not in ("cpu", "cuda"):
        raise ValueError(f"device is cpu or cuda, not {device!r}")
    if device == "cuda" and not _has_gpu():
        raise ValueError("device cuda needs an NVIDIA GPU, and nvidia-smi lists none. Use cpu.")


def _has_gpu() -> bool:
    tool = shutil.which("nvidia-smi")
    return tool is not None and b"GPU 0" in subprocess.run([tool, "-L"], capture_output=True).stdout
