from core.lesson.assets import UserStyle
from core.lesson.editing import with_style
from core.lesson.media import Media
from core.pipeline.styles import keypoints_of
from core.render.style import STYLES


def test_the_look_offers_label_modes_only_for_a_style_with_labels(user):
    user.start_lesson("ah")
    user.open_tab("Look")
    choice = user.workspace.look.combo_boxes["picture_labels"]
    user.wait_until_idle()
    assert not choice.isVisible()

    drawing = (STYLES / "textbook" / "side.svg").read_bytes()
    start, end = drawing.rsplit(b"</svg>", 1)
    label = b'<g id="labels"><circle cx="5%" cy="5%" r="2%"/></g></svg>'
    picture = Media("labelled.svg", start + label + end)
    style = UserStyle("labelled", picture, detected=keypoints_of(UserStyle("textbook")))
    user.document.edit("Add Style", with_style(user.lesson, style))
    user.wait_until(choice.isVisible, 30)
    user.choose(choice, "Hide")
    assert user.lesson.appearance.picture_labels == "hide"
