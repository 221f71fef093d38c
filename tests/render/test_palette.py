from itertools import combinations

import numpy as np
import pytest

from dtviz.render.palette import DARK, LIGHT, class_colour, ink_on, luminance
from dtviz.schema import MAX_CLASSES

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
EYES = {
    "usual": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def lab(colour, eye):
    rgb = np.array(list(bytes.fromhex(colour[1:]))) / 255
    seen = np.clip(eye @ ((rgb + 0.055) / 1.055) ** 2.4, 0, 1)
    x, y, z = np.cbrt(TO_XYZ @ seen / TO_XYZ.sum(axis=1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def contrast(one, other):
    darker, lighter = sorted(map(luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("eye", EYES)
@pytest.mark.parametrize(("classes", "apart"), [(2, 60), (4, 20), (10, 12)])
def test_the_first_colours_differ_for_every_eye(eye, classes, apart):
    seen = [lab(class_colour(code), EYES[eye]) for code in range(classes)]
    assert min(np.linalg.norm(one - other) for one, other in combinations(seen, 2)) > apart


def test_forty_classes_have_forty_colours():
    assert len({class_colour(code) for code in range(40)}) == 40


def test_every_colour_shows_on_light_and_dark_and_can_be_written_on():
    for colour in map(class_colour, range(MAX_CLASSES)):
        assert min(contrast(colour, LIGHT.paper), contrast(colour, DARK.paper)) > 1.5
        assert contrast(colour, ink_on(colour)) > 4
