"""Devices, precision and threads for the three runtimes."""

import ctypes
import os
import sys
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PIECES = "sentencepiece.bpe.model"
THREADS = min(8, os.cpu_count() or 1)
# Transformers swaps its module as it is imported, and sets the whole process's default dtype as it loads.
_TORCH_LOADING = threading.Lock()


@dataclass(frozen=True)
class Setup:
    """What a built-in adapter is made from."""

    name: str
    path: Path
    device: str


def ctranslate2_options(device: str) -> dict[str, Any]:
    import ctranslate2

    on_gpu = device == "cuda" or (device == "auto" and ctranslate2.get_cuda_device_count() > 0 and _has_cublas())
    return {"device": "cuda" if on_gpu else "cpu", "compute_type": "int8"}


def devices(device: str) -> str:
    import onnxruntime
    import torch

    used = {
        "CTranslate2": ctranslate2_options(device)["device"] == "cuda",
        "PyTorch": device != "cpu" and torch.cuda.is_available(),
        "ONNX Runtime": device != "cpu" and "CUDAExecutionProvider" in onnxruntime.get_available_providers(),
    }
    on_gpu = [name for name, gpu in used.items() if gpu]
    return f"CPU, {THREADS} threads" + (f"; GPU for {', '.join(on_gpu)}" if on_gpu else "")


def onnx_session(setup: Setup) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    options.log_severity_level = 3
    # Threads that spin after a call would take cores from the next model.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    wanted = ["CPUExecutionProvider"] if setup.device == "cpu" else ["CUDAExecutionProvider", "CPUExecutionProvider"]
    providers = [name for name in wanted if name in onnxruntime.get_available_providers()]
    return onnxruntime.InferenceSession(str(setup.path), options, providers=providers)


def transformers_class(name: str) -> Any:
    with _TORCH_LOADING:
        import transformers

        transformers.logging.disable_progress_bar()
        transformers.logging.set_verbosity_error()
        return getattr(transformers, name)


def uses_gpu(device: str) -> bool:
    import torch

    return device == "cuda" or (device == "auto" and torch.cuda.is_available())


def torch_model(loader: str, setup: Setup, *, fastest: bool = False, **overrides: Any) -> Any:
    """Load with a Transformers class. `fastest` takes bfloat16 where the hardware computes in it."""
    model_class = transformers_class(loader)
    with _TORCH_LOADING:
        import torch

        on_gpu = uses_gpu(setup.device)
        native = torch.cuda.is_bf16_supported() if on_gpu else torch.cpu._is_avx512_bf16_supported()
        options = {"dtype": torch.bfloat16 if fastest and native else torch.float32, "local_files_only": True}
        model = model_class.from_pretrained(setup.path, **options, **overrides)
    return model.to("cuda" if on_gpu else "cpu").requires_grad_(False)


def keep_threads_awake() -> None:
    """For one model that has the cores to itself, before PyTorch loads. Sampling is then a fifth faster on Linux."""
    os.environ.setdefault("GOMP_SPINCOUNT", "100000")


def release_memory() -> None:
    """glibc keeps what the runtimes free, in scraps that add up over hours. Other allocators have no such call."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def _has_cublas() -> bool:
    """CTranslate2 sees a GPU through the driver alone, and would then fail at its first matrix product."""
    try:
        ctypes.CDLL("cublas64_12.dll" if sys.platform == "win32" else "libcublas.so.12")
    except OSError:
        return False
    return True
