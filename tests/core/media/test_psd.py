import cv2
import numpy as np
import pytest
from PIL import Image
from psd_tools import PSDImage
from psd_tools.constants import BlendMode, Compression

from core.media.layers import decode_layers
from core.media.picture import blank, clamp_to_alpha, from_array, lay_over
from core.media.picture_reading import read_picture
from core.media.psd_writing import read_notes, write_psd
from core.runtime.errors import InputError

NAMES = ("air", "head", "tongue", "jaw", "labels")


def stacked(layers):
    picture = np.zeros_like(next(iter(layers.values())))
    for layer in layers.values():
        lay_over(picture, layer)
    return picture


def test_psd_layers_are_split_by_name(tmp_path):
    document = PSDImage.new("RGB", (20, 10), color=1.0)
    document.create_pixel_layer(Image.new("RGBA", (20, 10), "blue"), name="Skin")
    tip = document.create_pixel_layer(Image.new("RGBA", (4, 2), "red"), name="tip", top=3, left=5)
    document.create_group([tip], name="Tongue")
    document.create_pixel_layer(Image.new("RGBA", (2, 2), "lime"), name="Jaw").visible = False
    document.save(tmp_path / "head.psd")
    layers = decode_layers((tmp_path / "head.psd").read_bytes(), "x", ("head", "tongue", "jaw"))
    assert set(layers) == {"head", "tongue"}
    assert cv2.boundingRect(layers["tongue"][..., 3].copy()) == (5, 3, 4, 2)
    assert layers["head"][3, 5].tolist() == [255, 0, 0, 255]
    assert read_picture(tmp_path / "head.psd")[3, 5].tolist() == [0, 0, 255, 255]


def test_written_layers_read_back_exactly_and_in_order(tmp_path):
    alpha, colour = np.mgrid[:256, :256].astype(np.uint8)
    every_value = clamp_to_alpha(np.dstack([colour, colour[:, ::-1], colour // 2, alpha]))
    mark = blank((256, 256))
    mark[5:9, 20:30] = (10, 20, 30, 255)
    layers = {"tongue": every_value, "label 2: 舌 ʃ": mark, "head": every_value[::-1].copy()}
    layers |= {"air": blank((256, 256)), "jaw": blank((256, 256), (9, 9, 9))}
    write_psd(layers, path := tmp_path / "layers.psd", hidden={"jaw"})
    del layers["jaw"]
    read = decode_layers(path.read_bytes(), "x", NAMES, separate_prefixes=("label",))
    assert list(read) == list(layers)
    assert all(np.array_equal(read[name], layers[name]) for name in layers)
    document = PSDImage.open(path)
    assert document[1].bbox == (20, 5, 30, 9)
    assert [layer.visible for layer in document] == [True] * 4 + [False]
    info = document.low_level.layer_and_mask_information.layer_info
    assert {c.compression for layer in info.channel_image_data for c in layer} == {Compression.RLE}
    assert info.layer_count < 0  # which marks the preview's fourth channel as transparency
    preview = from_array(np.asarray(document.topil()))
    assert cv2.absdiff(preview, stacked(layers)).max() <= 3


def test_notes_come_back_from_a_psd_or_an_svg(tmp_path):
    notes, path = '{"tip": [1.5, 2], "name": "<舌> & {ʃ}"}', tmp_path / "layers.psd"
    for written in (notes, ""):
        write_psd({"head": blank((4, 4), (1, 2, 3))}, path, notes=written)
        assert read_notes(path.read_bytes()) == written
    drawing = b'<svg><metadata>no</metadata><metadata id="tonguetip"> {"a": 1} </metadata></svg>'
    assert read_notes(drawing) == '{"a": 1}'
    assert read_notes(b"<svg/>") == read_notes(b"\x89PNG") == ""


class Painting:
    """Air, a head on its left half, and a tongue across both."""

    def __init__(self, path):
        self.path, self.document = path, PSDImage.new("RGB", (40, 20), color=1.0)
        self.add("Background", (255, 255, 255), 0, 40)
        self.add("Air", (200, 220, 240), 0, 40)
        self.head = self.add("Head", (240, 200, 160), 0, 20)
        self.tongue = self.add("Tongue", (200, 100, 100), 10, 20)

    def add(self, name, colour, left, width, **settings):
        image = Image.new("RGB", (width, 20), colour)
        layer = self.document.create_pixel_layer(image, name=name, left=left)
        for key, value in settings.items():
            setattr(layer, key, value)
        return layer

    def split(self, **options):
        """Return each part's top row in RGBA, having checked that they stack to the composite."""
        self.document.save(self.path)
        layers = decode_layers(self.path.read_bytes(), "x", NAMES, **options)
        assert cv2.absdiff(stacked(layers), read_picture(self.path)).max() <= 3
        return {name: layer[0][:, [2, 1, 0, 3]].tolist() for name, layer in layers.items()}


@pytest.fixture
def painting(tmp_path):
    return Painting(tmp_path / "head.psd")


@pytest.mark.parametrize("grouped", [False, True])
@pytest.mark.parametrize(
    ("width", "settings"),
    [(15, {"clipping": True}), (5, {}), (5, {"blend_mode": BlendMode.DARKEN})],
)
def test_shading_on_the_tongue_belongs_to_the_tongue_alone(painting, width, settings, grouped):
    if grouped:
        painting.tongue.name = "flat colour"
        painting.document.create_group([painting.tongue], name="Tongue")
    painting.add("Layer 7", (90, 0, 0), 25, width, **settings)
    parts = painting.split()
    assert parts["tongue"][27] == [90, 0, 0, 255]
    assert parts["tongue"][35][3] == parts["head"][27][3] == 0
    assert parts["air"][27] == [200, 220, 240, 255]


@pytest.mark.parametrize(
    "settings",
    [{"blend_mode": BlendMode.MULTIPLY}, {"blend_mode": BlendMode.SCREEN}, {"opacity": 60}],
)
def test_a_tint_over_everything_tints_each_part_even_where_it_is_hidden(painting, settings):
    painting.add("paper", (250, 200, 100), 0, 40, **settings)
    parts = painting.split()
    assert parts["head"][15] == parts["head"][5] != [240, 200, 160, 255]
    assert parts["air"][25] == parts["air"][35] != [200, 220, 240, 255]
    assert parts["head"][25] == parts["tongue"][5] == [0, 0, 0, 0]


def test_masks_and_group_opacity_shape_the_part(painting):
    painting.tongue.create_mask(Image.new("L", (10, 20), 0), left=10)
    painting.tongue.mask.low_level.background_color = 255
    painting.document.create_group([painting.tongue], name="Mouth").opacity = 128
    tongue = painting.split()["tongue"]
    assert (tongue[15][3], tongue[25][3]) == (0, 128)


def test_a_part_with_a_blend_mode_keeps_its_look_and_leaves_no_trace(painting):
    painting.tongue.blend_mode = BlendMode.MULTIPLY
    assert painting.split()["air"][25] == [200, 220, 240, 255]


def test_a_part_clipped_to_another_stays_a_part(painting):
    painting.tongue.clipping = True
    parts = painting.split()
    assert (parts["tongue"][15], parts["tongue"][25][3]) == ([200, 100, 100, 255], 0)
    assert parts["head"][15] == [240, 200, 160, 255]


def test_labels_are_kept_apart_when_asked(painting):
    labels = [painting.add(f"Label {n}", (0, 0, 0), n, 1, visible=n != 2) for n in (3, 2, 1)]
    painting.document.create_group(labels, name="Labels")
    assert list(painting.split()) == ["air", "head", "tongue", "labels"]
    assert list(painting.split(separate_prefixes=("label",)))[3:] == ["Label 3", "Label 1"]


@pytest.mark.parametrize(("mode", "depth"), [("RGB", 16), ("CMYK", 8), ("L", 8)])
def test_parts_keep_their_shape_in_any_mode_and_depth(tmp_path, mode, depth):
    document = PSDImage.new(mode, (20, 10), color=1.0, depth=depth)
    document.create_pixel_layer(Image.new("RGB", (4, 2), "grey"), name="Tongue", top=3, left=5)
    document.save(path := tmp_path / "head.psd")
    tongue = decode_layers(path.read_bytes(), "x", NAMES)["tongue"]
    assert cv2.boundingRect(tongue[..., 3].copy()) == (5, 3, 4, 2)
    for picture in (tongue, read_picture(path)):
        assert picture[3, 5].tolist() == pytest.approx([128, 128, 128, 255], abs=2)


def test_a_cut_off_psd_is_named(painting):
    painting.split()
    data = painting.path.read_bytes()
    for length in range(10, len(data) - 10, 97):
        with pytest.raises(InputError, match="damaged or cut off"):
            decode_layers(data[:length], "x", NAMES)


def test_parts_in_a_see_through_group_still_hide_each_other(painting):
    painting.document.create_group([painting.head, painting.tongue], name="Figure").opacity = 128
    parts = painting.split()
    assert parts["tongue"][15] == parts["tongue"][25] == pytest.approx([200, 160, 170, 255], abs=2)
    assert parts["head"][15] == parts["head"][5]
