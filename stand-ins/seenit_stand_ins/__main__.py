"""Writes campplus.onnx and seenit.toml: `python -m seenit_stand_ins SENKO_FOLDER TARGET_FOLDER`."""

import runpy
import sys
import warnings
from pathlib import Path

import torch

WEIGHTS = "models/speech_campplus_sv_zh_en_16k-common_advanced/campplus_cn_en_common.pt"
CONFIG = """\
[models.faces]
model = "seenit_stand_ins.dlib_face:DlibFace"

[models.voices]
model = '{voices}'
"""


def export_campplus(senko: Path, target: Path) -> None:
    network = runpy.run_path(str(senko / "camplusplus.py"))["CAMPPlus"](80, 192, memory_efficient=False)
    network.load_state_dict(torch.load(senko / WEIGHTS, map_location="cpu", weights_only=True))
    # senko ends the network with a ReLU. The published model, whose thresholds we want, has none.
    del network.xvector.dense.nonlinear.relu
    draft = target.with_suffix(".part")
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            torch.zeros(1, 345, 80),
            draft,
            input_names=["x"],
            output_names=["embedding"],
            dynamic_axes={"x": {0: "N", 1: "T"}, "embedding": {0: "N"}},
            opset_version=13,
            dynamo=False,
        )
    draft.replace(target)


if __name__ == "__main__":
    senko, folder = (Path(argument).resolve() for argument in sys.argv[1:])
    export_campplus(senko, folder / "campplus.onnx")
    (folder / "seenit.toml").write_text(CONFIG.format(voices=folder / "campplus.onnx"), encoding="utf-8")
