"""What a chart says in numbers adds up, and a class keeps its look."""

import numpy as np
import pytest

from shapedesk.analyses.framework.styles import styles_with
from shapedesk.figures.plots import Confusion


def number(text):
    return 0 if text.startswith("<") else float(text.rstrip("%"))


def test_a_row_of_a_confusion_matrix_adds_up_to_its_class_and_to_100_percent():
    random = np.random.default_rng(0)
    for _ in range(200):
        counts, size = (
            random.integers(0, 4, (1, 7)) ** 5 + np.eye(1, 7, dtype=int),
            int(random.integers(2, 300)),
        )
        matrix, shares = Confusion("", counts, lambda *_: {}, [size]), counts[0] / counts.sum()
        for texts, total in ((matrix.numbers(0), size), (matrix.percents(0), 100)):
            assert sum(map(number, texts)) == pytest.approx(total)
            assert list(map(number, texts)) == pytest.approx(shares * total, abs=1)


def test_a_cell_gives_its_share_and_its_objects_out_of_the_same_whole():
    often = Confusion(
        "", np.array([[780, 220], [0, 900]]), lambda *_: dict.fromkeys("abcdefgh", ""), [30, 27]
    )
    spot = often.spot(["cup", "jug"], 0, 1)
    assert spot.text == "cup\nTaken for jug\n22%: 6.6 of 30 objects, on average"
    assert spot.heading == "8 objects taken for jug at least once"
    once = Confusion("", np.array([[7, 2], [0, 9]]), lambda *_: {})
    assert once.spot(["cup", "jug"], 0, 1).text.endswith("22%: 2 of 9 objects")


def test_no_colour_shifts_as_the_classes_of_a_reference_are_taken_up():
    types, own = ["Drag. 18", "Drag. 27", "Drag. 33"], ["local", "Drag. 27"]
    before = styles_with(own, types)
    assert len(set(before.values())) == 5
    assert all(styles_with([*own, accepted], types) == before for accepted in types)
