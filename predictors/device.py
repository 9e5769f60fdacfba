"""The check that this machine has the device that a fit asks for."""

import shutil
import subprocess

DEVICES = ("cpu", "cuda")


def require(device: str) -> None:
    if device not in DEVICES:
        raise ValueError(f"device is cpu or cuda, not {device!r}")
    if device == "cuda" and not _has_gpu():
        raise ValueError("device cuda needs an NVIDIA GPU, and nvidia-smi lists none. Use cpu.")


def _has_gpu() -> bool:
    tool = shutil.which("nvidia-smi")
    return tool is not None and b"GPU 0" in subprocess.run([tool, "-L"], capture_output=True).stdout
