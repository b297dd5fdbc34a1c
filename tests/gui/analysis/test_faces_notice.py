import numpy as np

from shapedesk.project.item import Item
from tests.flowers import project_with
from tests.methods.shapes import hook, turned_over


def test_a_mix_of_faces_is_noticed_and_one_click_mends_the_map(user, tmp_path):
    def follows_face():
        return abs(np.corrcoef(page.result.scores[:, 0], np.arange(16) % 2)[0, 1]) > 0.9

    hooks = [hook(number, number // 8) for number in range(16)]
    items = [Item(f"h{at}", turned_over(each) if at % 2 else each) for at, each in enumerate(hooks)]
    user.open(project_with(tmp_path, items))
    page = user.visit("Explore")
    notice = user.window.workspace.study_bar.faces
    assert notice.isVisible() and follows_face()

    user.click(notice.button)
    user.settle()
    assert not notice.isVisible() and not follows_face()
    assert user.visit("Collection").either_face.isChecked()

    user.key("Ctrl+Z")
    user.visit("Explore")
    assert notice.isVisible() and follows_face()
