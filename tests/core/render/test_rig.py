from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from core.animation.built_in import built_in_clip
from core.media.picture import lay_over, resize
from core.pipeline.style_import import load_style
from core.render.cues.air_path import AirwayGeometry
from core.render.layered import LayeredRig
from core.render.rig_factory import build_rig
from core.render.sound_check import check_sounds
from core.render.style import Style
from core.rigging.layers import ON_JAW, PARTS, Layer, LayerStack
from core.runtime.errors import InputError
from core.tract.curves import distances, normals, resample
from core.tract.keypoints import Keypoints
from core.tract.mapping import Affine
from core.tract.pose import Pose


def pose(symbol):
    return built_in_clip(symbol).pose


@cache
def flat(name="textbook", size=720, mirrored=False):
    """A built-in drawing as a user would bring it: one flat picture and its points."""
    style = load_style(name)
    scale = size / style.picture.shape[0]
    picture = resize(style.picture, (size, size))
    keypoints = style.keypoints.moved(lambda pixels: (pixels + 0.5) * scale - 0.5)
    if not mirrored:
        return Style(picture, keypoints, "left")
    keypoints = keypoints.moved(lambda pixels: pixels * (-1, 1) + (size - 1, 0))
    return Style(picture[:, ::-1].copy(), keypoints, "right")


def patch(picture, point, reach):
    x, y = np.round(point).astype(int)
    return picture[y - reach : y + reach + 1, x - reach : x + reach + 1].astype(int)


def faults(style, symbols="ptknmsɑf"):
    return check_sounds(style, map(built_in_clip, symbols)).faults


def differing(picture, other):
    """The share of pixels that a viewer would see to differ."""
    return np.mean(np.abs(picture.astype(int) - other).max(axis=2) > 60)


@pytest.mark.parametrize(
    ("name", "size", "mirrored"),
    [("textbook", 720, False), ("textbook", 300, True), ("line", 720, True)],
)
def test_a_flat_picture_makes_its_contacts_facing_either_way(name, size, mirrored):
    assert not faults(flat(name, size, mirrored))


def test_a_mirrored_picture_gives_the_mirrored_frame():
    left = build_rig(flat()).draw(pose("k"))
    right = build_rig(flat(mirrored=True)).draw(pose("k"))
    assert differing(left, right[:, ::-1]) < 0.002


@pytest.mark.parametrize(
    ("part", "change"),
    [
        ("lower_teeth", {"jaw": 14}),
        ("upper_lip", {"lip_protrusion": 1}),
        ("lower_lip", {"lip_gap": 0}),
        ("uvula", {"velum": 1}),
        ("vocal_folds", {"larynx": 5}),
        ("tongue_body", {"tongue": Pose().tongue + (4, -4)}),
    ],
)
def test_each_articulator_moves_while_skull_and_hard_palate_stay(part, change):
    rig = build_rig(flat())
    shape, before, after = rig.shape(Pose()), rig.draw(Pose()), rig.draw(Pose(**change))
    point = shape.points[part]
    assert np.linalg.norm(rig.shape(Pose(**change)).points[part] - point) > 2 * shape.scale
    assert np.abs(patch(before, point, 10) - patch(after, point, 10)).max() > 50
    for bone in (shape.points["nose_tip"], shape.points["alveolar_ridge"] - (0, 5 * shape.scale)):
        assert np.array_equal(patch(after, bone, 8), patch(before, bone, 8))


def test_the_lower_teeth_keep_their_shape_as_the_jaw_opens():
    rig = build_rig(flat())
    poses = [replace(pose("ɑ"), jaw=jaw, lip_gap=jaw) for jaw in (6, 15)]
    spans = [
        np.linalg.norm(s.points["chin"] - s.points["lower_teeth"]) for s in map(rig.shape, poses)
    ]
    crowns = [
        np.count_nonzero(
            patch(rig.draw(p), rig.shape(p).points["lower_teeth"] + (6, 12), 18).min(axis=2) > 245
        )
        for p in poses
    ]
    assert spans[0] == pytest.approx(spans[1], abs=0.1)
    assert crowns[0] > 20 and crowns[0] == pytest.approx(crowns[1], rel=0.15)


@pytest.mark.parametrize("symbol", ["ɑ", "ɔ", "l"])
def test_a_moved_tongue_keeps_its_line_and_leaves_no_ghost(symbol):
    style = flat("line")
    rig = build_rig(style)
    drawn = style.tracing.place(style.tracing.anatomy.tongue)
    frame, shape = rig.draw(pose(symbol)), rig.shape(pose(symbol))

    def line_width(picture, curve):
        across = curve[:, None] + np.arange(-5, 5.1, 0.5)[:, None] * normals(curve)[:, None]
        grey = cv2.remap(picture[..., 1], across.astype(np.float32), None, cv2.INTER_LINEAR)
        return (grey < 110).sum(axis=1)

    free = distances(shape.tongue, np.vstack([shape.roof, shape.wall[8:]])) > 8
    assert np.median(line_width(frame, shape.tongue)[free]) == pytest.approx(
        np.median(line_width(style.picture, drawn)), abs=1
    )
    left_behind = (distances(drawn, shape.tongue) > 9) & (distances(drawn, shape.roof) > 9)
    body = np.vstack([shape.underside, shape.tongue]).astype(np.float32)
    left_behind &= [cv2.pointPolygonTest(body, tuple(point), True) < -9 for point in drawn]
    left_behind[:6] = left_behind[-18:] = False
    assert left_behind.sum() > 5
    assert not line_width(frame, drawn)[left_behind].any()


def test_nothing_changes_outside_the_moving_box():
    rig = build_rig(load_style("textbook"), (500, 400))
    frame = rig.draw(Pose(jaw=20, lip_gap=22, lip_protrusion=1))
    left, top, right, bottom = rig.moving
    assert frame.shape == (400, 500, 4)
    assert np.array_equal(
        frame[top:bottom, left:right], rig.draw_moving(Pose(jaw=20, lip_gap=22, lip_protrusion=1))
    )
    frame[top:bottom, left:right] = rig.still[top:bottom, left:right]
    assert np.array_equal(frame, rig.still)


def test_transparent_air_stays_transparent_behind_the_tongue():
    style = load_style("textbook")
    tissue = style.layers.composite(PARTS[1:])
    rig = build_rig(Style(tissue, style.keypoints, "left"))
    frame, point = rig.draw(pose("ɑ")), rig.shape(Pose()).tongue[7] + (0, 8)
    assert patch(tissue, point, 2)[..., 3].min() == 255
    assert patch(frame, point, 2)[..., 3].max() == 0


def test_a_picture_finer_than_any_frame_is_rigged_like_a_smaller_copy():
    style, scale = flat(), 5
    piece = resize(style.picture[200:560, 60:600], (540 * scale, 360 * scale))
    keypoints = style.keypoints.moved(lambda pixels: (pixels - (60, 200) + 0.5) * scale - 0.5)
    frame = resize(build_rig(Style(piece, keypoints, "left")).draw(pose("k")), (540, 360))
    small = build_rig(style).draw(pose("k"))[200:560, 60:600]
    assert differing(frame, small) < 0.01


def test_lips_drawn_shut_each_keep_the_line_that_they_shared():
    shut, rig = replace(pose("p"), jaw=6), build_rig(flat("line"))
    points = {name: rig.shape(shut).points[name] for name in flat("line").keypoints.points}
    contours = {**flat("line").keypoints.contours, "tongue": rig.shape(shut).tongue}
    contours["palate"] = rig.shape(shut).roof[8:]
    again = build_rig(Style(rig.draw(shut), Keypoints(points, contours), "left"))
    frame, shape = again.draw(pose("ɑ")), again.shape(pose("ɑ"))
    for lip in ("upper_lip", "lower_lip"):
        assert patch(frame, shape.points[lip], 4)[..., 1].min(axis=0).max() < 110
    assert patch(frame, (shape.points["upper_lip"] + shape.points["lower_lip"]) / 2, 8).min() > 230


def test_a_shape_on_the_page_that_touches_the_neck_stays_still():
    style = flat()
    page, (x, y) = style.picture[-1, 0], style.keypoints.points["jaw_base"].astype(int)
    band = np.zeros(style.picture.shape[:2], bool)
    band[y + 35 : y + 95, : x + 30] = True
    band &= np.abs(style.picture.astype(int) - page).max(axis=2) < 40
    picture = np.where(band[..., None], np.uint8([60, 160, 60, 255]), style.picture)
    frame = build_rig(replace(style, picture=picture)).draw(pose("i"))
    assert cv2.absdiff(frame, picture)[y + 30 : y + 99, 90 : x - 60].max() <= 4


@pytest.mark.parametrize("name", ["textbook", "cartoon", "line"])
def test_the_layers_of_a_flat_picture_add_up_to_it_and_hold_the_true_parts(name):
    style, truth = flat(name), load_style(name).layers
    assert differing(style.layers.composite(), style.picture) < 0.002
    for part in ("soft_palate", "upper_lip", "lower_lip", "tongue"):
        found = style.layers.composite([part])[..., 3] > 127
        true = resize(truth.composite([part]), (720, 720))[..., 3] > 127
        assert (found & true).sum() > 0.8 * min(found.sum(), true.sum()) > 0.3 * true.sum(), part


def test_a_dashed_tongue_stays_dashed_and_a_gap_in_a_solid_one_is_mended():
    style = flat("line")
    drawn = style.tracing.place(style.tracing.anatomy.tongue)

    def inked(gaps):
        picture = style.picture.copy()
        for point in gaps:
            cv2.circle(picture, np.round(point).astype(int).tolist(), 5, (255,) * 4, cv2.FILLED)
        rig = build_rig(replace(style, picture=picture))
        frame, tongue = rig.draw(pose("ɑ")), resample(rig.shape(pose("ɑ")).tongue[5:26], 150)
        return np.mean([patch(frame, point, 2)[..., 1].min() < 110 for point in tongue])

    assert 0.4 < inked(drawn[8:-12:6]) < 0.9
    assert inked(drawn[[40]]) == 1


def test_moving_a_point_or_adding_a_margin_hardly_changes_how_the_layers_move():
    style = replace(flat(), own_layers=flat().layers)
    before = build_rig(style).draw(pose("s"))
    points = {**style.keypoints.points}
    points["upper_teeth"] = points["upper_teeth"] + (3, -9)
    moved = replace(style, keypoints=replace(style.keypoints, points=points))
    assert not faults(moved)
    assert differing(build_rig(moved).draw(pose("s")), before) < 0.01
    wider = np.pad(style.picture, ((12, 12), (12, 12), (0, 0)), "edge")
    rig = build_rig(Style(wider, style.keypoints.moved(lambda pixels: pixels + 12), "left"))
    assert differing(rig.draw(pose("s"))[12:-12, 12:-12], before) < 0.004


@pytest.mark.parametrize(
    "named", [(), ("tongue",), ("tongue", "jaw"), ("air", "soft_palate", "tongue", "jaw")]
)
def test_a_layered_file_may_leave_any_part_unnamed(named):
    """As in a PSD, whose unnamed layers, the opaque page among them, all count as the head."""
    style = load_style("cartoon")
    groups = {name: [name] for name in named} | {"jaw": [*ON_JAW, "lower_lip"]}
    groups = {name: groups[name] for name in named}
    groups["head"] = [part for part in PARTS if not any(part in group for group in groups.values())]
    pictures = {name: resize(style.layers.composite(g), (720, 720)) for name, g in groups.items()}
    layered = Style.from_layers(LayerStack.of(pictures), flat("cartoon").keypoints, "left")
    assert not faults(layered)
    true = resize(build_rig(style).draw(pose("ɑ")), (720, 720))
    assert differing(build_rig(layered).draw(pose("ɑ")), true) < 0.02


def test_the_chin_stays_on_a_page_that_ends_just_under_it():
    style = load_style("cartoon")
    under_chin = style.tracing.place(np.array([15.0, 62.0]))[1]
    stack = style.layers.cropped(style.layers.box._replace(height=round(under_chin)))
    rig = build_rig(Style(stack.composite(), style.keypoints, "left", stack))
    frame, chin = rig.draw(pose("ɑ")), rig.shape(pose("ɑ")).points["chin"]
    assert (frame[-1, : round(chin[0] + 60)] == frame[-1, 0]).all()
    assert rig.shape(pose("ɑ")).points["chin"][1] > rig.shape(pose("i")).points["chin"][1] + 20


@pytest.mark.parametrize("seed", range(14))
def test_any_points_give_a_frame_or_a_clear_refusal(seed):
    """Points stray, cross, leave the picture or go missing, and some pictures are blank."""
    random, style = np.random.default_rng(seed), flat(("textbook", "line")[seed % 2], 240)
    spread = (1, 3, 5, 8, 12, 30, 200)[seed % 7]
    stray = style.keypoints.moved(
        lambda pixels: (
            pixels + random.normal(0, spread, 2) + random.normal(0, spread / 10, pixels.shape)
        )
    )
    points = {name: None if random.random() < 0.08 else at for name, at in stray.points.items()}
    contours = {
        name: None if random.random() < 0.05 else resample(curve, random.integers(2, 14))
        for name, curve in stray.contours.items()
    }
    picture = style.picture if seed % 5 else np.full_like(style.picture, 255)
    try:
        rig = LayeredRig(
            Style(picture, Keypoints(points, contours), "left"), (240, 240), Affine.zoom(1)
        )
    except InputError as refusal:
        assert "points" in str(refusal)
        assert spread > 3 or any(value is None for value in (points | contours).values())
    else:
        assert all(rig.draw(pose(symbol)).shape == picture.shape for symbol in "kf")


@pytest.mark.parametrize("astray", [-4.5, 4.5])
def test_a_contour_that_misses_its_line_by_millimetres_is_drawn_onto_it(astray):
    style = flat("cartoon")
    tongue, true = resample(style.keypoints.contours["tongue"], 20), style.tracing
    bump = astray * true.place.scale * np.sin(np.linspace(0, np.pi, 20))[:, None] ** 2
    contours = {**style.keypoints.contours, "tongue": tongue + bump * normals(tongue)}
    found = replace(style, keypoints=replace(style.keypoints, contours=contours)).tracing
    assert distances(found.anatomy.tongue[1:-1], true.anatomy.tongue).max() < 0.5


def on_air(air):
    """The cartoon head on a white page, with `air` in its airway."""
    style = flat("cartoon")
    page = np.full_like(style.picture, 255)
    points = style.keypoints.points
    inside = [(points["upper_lip"][0], 0), points["lower_lip"], points["chin"] + (30, -20)]
    inside += [points["jaw_base"] + (20, -20), points["jaw_base"] + (40, 400), (720, 720), (720, 0)]
    airway = cv2.fillPoly(np.zeros((720, 720), np.uint8), [np.int32(inside)], 1) > 0
    page[airway, :3] = air[airway]
    lay_over(page, resize(load_style("cartoon").layers.composite(PARTS[1:]), (720, 720)))
    return replace(style, picture=page)


def test_a_tinted_airway_does_not_spill_past_a_lip_that_draws_back():
    rig = build_rig(on_air(np.full((720, 720, 3), (30, 160, 30))))
    frame, shape = rig.draw(pose("f")), rig.shape(pose("f"))
    x, y = shape.points["lower_lip"].astype(int)
    before = frame[y + 12 : y + 60, : x - 12].astype(int)
    assert (before[..., 1] - before[..., 2]).max() < 25


def test_uncovered_air_is_stippled_like_the_air_round_it():
    dots = cv2.dilate(np.uint8(np.random.default_rng(0).random((720, 720)) < 0.03), np.ones((2, 2)))
    style = on_air(np.dstack([255 - 110 * dots] * 3))
    uncovered = style.tracing.place(style.tracing.anatomy.tongue[22] + (0, 3))
    plain = build_rig(on_air(np.full((720, 720, 3), 255))).draw(pose("ɑ"))
    frame = build_rig(style).draw(pose("ɑ"))
    assert patch(plain, uncovered, 8).min() > 250
    assert patch(frame, uncovered, 8)[..., 1].std() == pytest.approx(110 * dots.std(), rel=0.5)


@pytest.mark.parametrize("symbol", ["i", "ɑ", "m"])
def test_the_breath_passes_behind_the_epiglottis_where_no_wall_is_given(symbol):
    style = flat("cartoon")
    contours = {**style.keypoints.contours, "pharynx_wall": None}
    style = replace(style, keypoints=replace(style.keypoints, contours=contours))
    rig, airway = build_rig(style), AirwayGeometry(style.head.shape(pose(symbol)))
    air_path = airway.nose if symbol == "m" else airway.mouth
    throat = style.tracing.place(air_path.at(np.arange(24, 56.0))[:, :2]).round().astype(int)
    frame = rig.draw(pose(symbol)).astype(int)
    assert np.abs(frame[throat[:, 1], throat[:, 0]] - frame[0, 0]).max() < 30


def test_the_outline_runs_on_unbroken_over_the_hinge_of_the_soft_palate():
    style = load_style("line")
    hinge = style.tracing.place(
        style.head.velum.drawn[-1] + np.outer(np.arange(-3, 1, 0.1), (1, 0))
    )
    frame = build_rig(style).draw(pose("k"))
    assert max(patch(frame, point, 0)[..., 1].item() for point in hinge) < 80


def test_a_blank_margin_does_not_change_how_a_picture_is_cut():
    style = flat("line", 400)
    page = style.picture[0, 0].tolist()
    wider = cv2.copyMakeBorder(style.picture, 7, 0, 12, 0, cv2.BORDER_CONSTANT, value=page)
    moved = Style(wider, style.keypoints.moved(lambda at: at + (12, 7)), "left").layers
    for part in PARTS[2:]:
        assert np.array_equal(moved.composite([part])[7:, 12:], style.layers.composite([part]))


def test_a_tinted_airway_fills_lips_that_are_pushed_forward():
    rig = build_rig(on_air(np.full((720, 720, 3), (30, 160, 30))))
    points = rig.shape(pose("u")).points
    between = (points["upper_lip"] + points["lower_lip"]) / 2 + (20, 0)
    blue, green, red, _ = patch(rig.draw(pose("u")), between, 0)[0, 0]
    assert green - max(blue, red) > 80


def test_a_line_in_the_throat_is_not_torn_when_the_larynx_rises():
    style = flat("line")
    anatomy, picture = style.tracing.anatomy, style.picture.copy()
    folds = anatomy.points["vocal_folds"]
    ends = style.tracing.place(folds + np.array([(-8, 8), (16, 8)])).astype(int)
    cv2.line(picture, *ends, (255, 0, 0, 255), 3)
    frame = build_rig(replace(style, picture=picture)).draw(replace(pose("ə"), larynx=6))
    blue = np.uint8(frame[..., 0].astype(int) - frame[..., 2] > 100)
    assert cv2.connectedComponents(cv2.dilate(blue, np.ones((3, 3))))[0] == 2
    assert np.argwhere(blue)[:, 0].min() < ends[0, 1] - 6


def test_with_no_wall_in_the_throat_the_soft_palate_shuts_on_what_lies_behind_it():
    style = load_style("cartoon")
    head, uvula = style.layers.composite(["head"]), style.keypoints.points["uvula"].astype(int)
    head[uvula[1] - round(14 * style.tracing.place.scale) :, uvula[0] :] = 0
    stack = style.layers.changed({"head": Layer.trimmed(head)})
    without = replace(style.keypoints, contours={**style.keypoints.contours, "pharynx_wall": None})
    shape = Style(stack.composite(), without, "left", stack).head.shape(pose("k"))
    assert distances(shape.velum, style.tracing.anatomy.wall).min() < 0.5
