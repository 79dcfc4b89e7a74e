import cv2
import numpy as np
import pytest

from core.media.picture import blank
from core.rigging.edits import (
    Clone,
    Edge,
    Erase,
    Move,
    Paint,
    PutBack,
    Remove,
    Shift,
    Underside,
    apply_edits,
)
from core.rigging.layers import PARTS, LayerStack
from core.rigging.selection import Selection

AIR, SKIN, FLESH = (250, 240, 230, 255), (170, 200, 240, 255), (120, 120, 220, 255)
INK, GREEN, CLEAR = (30, 30, 30, 255), (0, 160, 0, 255), (0, 0, 0, 0)


def drawing(scale=1):
    """A head with a tooth, a tongue with an outline and a green line across it, and a jaw."""
    layers = {name: blank((120, 120)) for name in ("air", "head", "tongue", "jaw")}
    layers["air"][:], layers["head"][:20], layers["head"][20:36, 20:30] = AIR, SKIN, 255
    layers["tongue"][50:95, 30:100], layers["tongue"][53:95, 33:97] = INK, FLESH
    layers["jaw"][90:] = SKIN
    layers["air"][38:50, 60:62] = layers["tongue"][50:75, 60:62] = GREEN
    return LayerStack.of({n: p.repeat(scale, 0).repeat(scale, 1) for n, p in layers.items()})


def lasso(left, top, right, bottom):
    return Selection((((left, top), (right, top), (right, bottom), (left, bottom)),))


def at(stack, name, x, y):
    return pytest.approx(tuple(stack.composite([name])[y, x].tolist()), abs=6)


@pytest.mark.parametrize("scale", [1, 3])
def test_a_mark_made_a_label_leaves_whole_parts_and_takes_only_its_ink(scale):
    before = drawing(scale)
    after = apply_edits(before, [Move(lasso(54, 34, 68, 80), PARTS, "label 1")], scale)
    assert np.abs(after.composite().astype(int) - before.composite()).mean() < 0.1
    for name, y, colour in (("air", 44, AIR), ("tongue", 51, INK), ("tongue", 65, FLESH)):
        assert at(after, name, 61 * scale, y * scale) == colour
        assert at(after, "label 1", 61 * scale, y * scale) == GREEN
    assert after["label 1"].box.width <= 2 * scale + 2
    assert after["jaw"] is before["jaw"]


def test_a_piece_moved_to_a_part_leaves_no_copy_and_takes_no_air():
    before = drawing()
    after = apply_edits(before, [Move(lasso(14, 20, 36, 42), PARTS, "upper_teeth", 2)])
    assert np.array_equal(after.composite(), before.composite())
    assert after["upper_teeth"].box == (20, 20, 10, 16)
    assert at(after, "head", 25, 30) == CLEAR and at(after, "head", 25, 20) == SKIN


def test_a_piece_moved_behind_its_layer_still_shows_and_runs_on_under_the_joint():
    before = drawing()
    after = apply_edits(before, [Move(lasso(0, 86, 20, 119), PARTS, "larynx", 3)])
    assert np.array_equal(after.composite(), before.composite())
    assert at(after, "jaw", 10, 100) == CLEAR and at(after, "larynx", 23, 100) == SKIN


def test_a_removed_mark_is_gone_from_the_chosen_layers_only():
    after = apply_edits(drawing(), [Remove(lasso(54, 34, 68, 80), ("tongue",))])
    assert at(after, "tongue", 61, 65) == FLESH and at(after, "air", 61, 44) == GREEN


def test_a_lasso_that_strays_along_a_parts_outline_leaves_the_outline_whole():
    before = drawing()
    loop = Selection((((34, 62), (34, 51), (95, 51), (98, 54), (98, 80), (50, 80)),))
    after = apply_edits(before, [Remove(loop, ("tongue",))])
    assert at(after, "tongue", 61, 65) == FLESH and at(after, "tongue", 80, 56) == FLESH
    assert at(after, "tongue", 80, 52) == INK and at(after, "tongue", 97, 60) == INK


def test_a_wide_lasso_leaves_the_fills_that_run_through_it_as_they_are():
    page = blank((120, 120), (255, 255, 255))
    cv2.circle(page, (10, 60), 50, SKIN, -1)
    marked = cv2.line(page.copy(), (75, 40), (95, 70), GREEN, 2)
    after = apply_edits(LayerStack.of({"air": marked}), [Remove(lasso(35, 5, 110, 115), PARTS)])
    assert cv2.absdiff(after.composite(), page).mean() < 0.1


def test_the_brushes_erase_paint_and_clone_under_the_stroke():
    stroke = Selection((((45.0, 45.0), (45.0, 70.0)),), 4, filled=False)
    cases = [
        (Erase(stroke, "tongue"), CLEAR, CLEAR),
        (Paint(stroke, "tongue", "#00a000"), GREEN, GREEN),
        (Paint(stroke, "tongue", "#00a000", inside=True), CLEAR, GREEN),
        (Clone(stroke, "tongue", (0, 15)), FLESH, FLESH),
    ]
    for edit, outside, inside in cases:
        after = apply_edits(drawing(), [edit])
        assert at(after, "tongue", 45, 46) == outside and at(after, "tongue", 45, 65) == inside
        assert at(after, "tongue", 52, 65) == FLESH


def test_the_tongues_line_follows_its_underside_and_pinned_places_stay():
    moves = (((31, 55), (31, 55)), ((31, 72), (41, 72)), ((31, 88), (37, 88)))
    after = apply_edits(drawing(), [Underside(moves, ((45, 51), (60, 51), (10, 90)))])
    assert at(after, "tongue", 41, 72) == INK and at(after, "tongue", 34, 72) == CLEAR
    assert at(after, "tongue", 45, 51) == INK


@pytest.mark.parametrize("scale", [1, 3])
@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize("top", [42, 60])
def test_a_redrawn_edge_fills_out_or_cuts_back_a_part_in_its_own_line(scale, direction, top):
    curve = ((42, 51), (54, top), (76, top), (88, 51))[::direction]
    before = drawing(scale)
    after = apply_edits(before, [Edge(curve, "tongue")], scale)
    column = after.composite(["tongue"])[scale // 2 :: scale, 68 * scale].astype(int)
    assert not column[: top - 3].any() and tuple(column[top]) == pytest.approx(INK, abs=6)
    assert np.abs(column[top + 4 : 90] - FLESH).max() <= 6
    assert at(after, "tongue", 31 * scale, 70 * scale) == INK and after["air"] is before["air"]


def test_a_redrawn_edge_takes_off_a_blot_and_the_specks_beside_it():
    blots = [Paint(lasso(*at), "tongue", "#00a000") for at in ((70, 42, 80, 55), (84, 44, 87, 47))]
    after = apply_edits(drawing(), [*blots, Edge(((40, 51), (91, 51)), "tongue")])
    assert after["tongue"].y >= 48 and at(after, "tongue", 75, 51) == INK


def test_an_edge_that_does_not_join_the_part_changes_nothing():
    before = drawing()
    for curve in (((40, 30), (90, 30)), ((40, 51),), ((-1e6, 0), (1e6, 1e6))):
        assert apply_edits(before, [Edge(curve, "tongue"), Edge(curve, "larynx")]) is before


def test_ink_taken_for_a_label_goes_back_to_each_part_that_it_lies_on():
    ink = Paint(lasso(24, 10, 26, 110), "label 1", "#00a000")
    beside = Paint(lasso(40, 48, 50, 49), "label 1", "#00a000")
    before = apply_edits(drawing(), [ink, beside])
    after = apply_edits(before, [PutBack(lasso(0, 0, 119, 100), ("label 1",))])
    assert cv2.absdiff(after.composite(), before.composite()).max() <= 2
    for name, y in (("head", 15), ("air", 70), ("jaw", 95), ("label 1", 105)):
        assert at(after, name, 25, y) == GREEN
    assert after["tongue"].y < 49 and after["label 1"].y == 101


@pytest.mark.parametrize("scale", [1, 3])
def test_a_shift_slides_only_the_selected_piece_of_a_label(scale):
    marks = [Paint(lasso(x, 60, x + 8, 68), "label 1", "#00a000") for x in (40, 80)]
    before = apply_edits(drawing(scale), marks, scale)
    area, sources = lasso(35, 55, 55, 75), ("tongue", "label 1")
    after = apply_edits(before, [Shift(area, sources, (4, -30))], scale)
    for x, y, colour in ((44, 64, CLEAR), (48, 34, GREEN), (84, 64, GREEN)):
        assert at(after, "label 1", x * scale, y * scale) == colour
    assert after["tongue"] is before["tongue"]
    assert apply_edits(before, [Shift(area, sources, (1e6, 0))], scale)["label 1"].x > 70 * scale


def test_any_mask_is_selected_exactly():
    noise = cv2.blur(np.random.default_rng(0).random((120, 120)), (9, 9))
    mask = np.uint8(255) * (noise > 0.5)
    assert np.array_equal(Selection.of_mask(mask).mask(drawing().box), mask)


def test_edits_off_the_picture_or_over_all_of_it_are_harmless():
    before = drawing()
    assert apply_edits(before, [Remove(lasso(500, 500, 600, 600), PARTS)]) is before
    assert "tongue" not in apply_edits(before, [Move(lasso(-9, -9, 200, 200), PARTS, "jaw")])


@pytest.mark.parametrize("y", [49.5, 51, 52.5])
def test_an_edge_redrawn_along_either_side_of_its_line_stays_where_it_was(y):
    before = drawing(4)
    after = apply_edits(before, [Edge(((36, y), (94, y)), "tongue")], 4)
    assert after["tongue"] is not before["tongue"]
    tops = [(each.composite(["tongue"])[:, 260, 3] > 127).argmax() for each in (before, after)]
    assert abs(tops[0] - tops[1]) <= 1
