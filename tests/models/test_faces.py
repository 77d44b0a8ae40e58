"""The YuNet and SFace adapters against OpenCV's own, on small networks with the published files' signatures."""

import cv2
import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from seenit.models.faces import LEAST_SCORE, SFace, YuNet
from seenit.models.runtime import Setup


def save(path, nodes, weights, source, outputs):
    def described(name, shape):
        return helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)

    constants = [numpy_helper.from_array(value, name) for name, value in weights.items()]
    graph = helper.make_graph(
        nodes, "small", [described(*source)], [described(*output) for output in outputs], constants
    )
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 11)], ir_version=7), path)
    return Setup("small", path, "cpu")


@pytest.fixture
def yunet(tmp_path):
    """Sees a face in each cell of the coarsest grid that is red."""
    nodes, weights, outputs = [], {}, []
    for stride in (8, 16, 32):
        pool = {"kernel_shape": [stride] * 2, "strides": [stride] * 2}
        nodes.append(helper.make_node("AveragePool", ["input"], [f"cells{stride}"], **pool))
        for head, width in {"cls": 1, "obj": 1, "bbox": 4, "kps": 10}.items():
            name = f"{head}_{stride}"
            red = np.zeros((width, 3, 1, 1), np.float32)
            red[:, 2] = 1 / 255 if stride == 32 and width == 1 else 0
            bias = np.linspace(0.2, 0.9, width, dtype=np.float32) * (width > 1)
            weights |= {f"{name}w": red, f"{name}b": bias, f"{name}s": np.array([1, -1, width])}
            nodes += [
                helper.make_node("Conv", [f"cells{stride}", f"{name}w", f"{name}b"], [f"{name}c"], kernel_shape=[1, 1]),
                helper.make_node("Transpose", [f"{name}c"], [f"{name}t"], perm=[0, 2, 3, 1]),
                helper.make_node("Reshape", [f"{name}t", f"{name}s"], [name]),
            ]
            outputs.append((name, [1, (640 // stride) ** 2, width]))
    return save(tmp_path / "yunet.onnx", nodes, weights, ("input", [1, 3, 640, 640]), outputs)


def test_yunet_decodes_as_opencv_does(yunet):
    picture = np.zeros((640, 640, 3), np.uint8)
    picture[64:96, 320:352, 0], picture[64:96, 352:384, 0], picture[256:288, 32:64, 0] = 250, 220, 200
    picture[160:192, 160:192, 2] = 255
    reference = cv2.FaceDetectorYN.create(str(yunet.path), "", (640, 640), LEAST_SCORE, 0.3)
    expected = reference.detect(np.ascontiguousarray(picture[..., ::-1]))[1]
    assert len(expected) == 2
    for shown in (picture, picture[:360], picture[:, :400]):
        found = [[*face.box, *face.landmarks.ravel(), face.score] for face in YuNet(yunet).find(shown)]
        np.testing.assert_allclose(found, expected, atol=0.01)
    doubled = YuNet(yunet).find(picture.repeat(2, 0).repeat(2, 1))
    np.testing.assert_allclose([face.box for face in doubled], 2 * expected[:, :4], atol=0.01)


def test_sface_prepares_its_input_as_opencv_does(tmp_path):
    random = np.random.default_rng(0)
    weights = {"w": random.normal(0, 0.01, (128, 3, 112, 112)).astype(np.float32)}
    nodes = [
        helper.make_node("Conv", ["data", "w"], ["c"], kernel_shape=[112, 112]),
        helper.make_node("Flatten", ["c"], ["fc1"]),
    ]
    setup = save(tmp_path / "sface.onnx", nodes, weights, ("data", [1, 3, 112, 112]), [("fc1", [1, 128])])
    crop = random.integers(0, 255, (224, 224, 3), np.uint8)
    aligned = cv2.resize(crop[28:196, 28:196, ::-1], (112, 112), interpolation=cv2.INTER_AREA)
    expected = cv2.FaceRecognizerSF.create(str(setup.path), "").feature(aligned)[0]
    np.testing.assert_allclose(SFace(setup).embed(crop), expected, atol=0.05)
