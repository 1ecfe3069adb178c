"""Reads every golden file, and compares the pixels with those that librdv gives."""

import numpy as np
import pytest
import rdv
from speed.librdv import Librdv, PackedPicture
from support import GOLDEN, assert_same


@pytest.mark.parametrize("path", GOLDEN, ids=lambda path: path.stem)
def test_a_golden_file_gives_the_same_rgb_as_in_librdv(path):
    pictures = list(rdv.VideoDecoder(path, pixel_format="rgba"))
    assert len(pictures) > 1
    with Librdv(None).reader(path, "device=cpu") as read:
        for number, picture in enumerate(pictures):
            expected = PackedPicture(picture.shape[1], picture.shape[0], "rgba")
            read(number, expected)
            assert_same(picture, np.frombuffer(expected.pixels, np.uint8).reshape(picture.shape))
