from dataclasses import replace

import numpy as np
import pytest
import torch

from core.animation.timing import plan_timeline
from core.networks.lawdnet import LawDNet, LawDNetConfig
from core.networks.lipsync_weights import load_lawdnet, load_syncnet
from core.networks.whisper import Whisper
from core.pipeline import audio_to_lips
from core.runtime.errors import Cancelled, InputError
from core.runtime.progress import Progress
from core.training.lipsync import audio_to_lip, train
from core.training.lipsync.augmentation import FaceAugmentation
from core.training.lipsync.batches import FrameRunSampler
from core.training.lipsync.losses import LossNetworks, sobel
from core.training.lipsync.recordings import cue_targets, find_videos, read_recordings
from core.training.lipsync.speaker_sampler import SpeakerSampler
from core.training.lipsync.sync_offset import CROP_SIZE, correct_offsets, delay_spectrum
from core.training.lipsync.train import (
    BOTH_DISCRIMINATORS,
    GeneratorStage,
    LipsyncConfig,
    train_on_videos,
)
from core.training.loop import Schedule
from core.training.perceptual_loss import PerceptualLoss
from core.vision.faces.outline import MIDDLE_COLUMN
from tests.drawn_face import use_drawn_face_finder, write_talking_video

BRIEF = Schedule(2, warm_up=1)
CONFIG = LipsyncConfig(
    BRIEF,
    BRIEF,
    (GeneratorStage(BRIEF, 0.5, 2, 1), GeneratorStage(BRIEF, 1, 1, 5, BOTH_DISCRIMINATORS)),
)


@pytest.fixture(scope="module")
def loss_networks():
    torch.manual_seed(0)
    return LossNetworks(PerceptualLoss(), load_syncnet(device="cpu"))


@pytest.fixture(autouse=True)
def offline(monkeypatch, loss_networks):
    use_drawn_face_finder(monkeypatch)
    monkeypatch.setattr(train, "load_loss_networks", lambda *_: loss_networks)


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return write_talking_video(tmp_path_factory.mktemp("faces") / "ann_1.mp4")


@pytest.fixture
def recording(video, loss_networks):
    return read_recordings([video], loss_networks.syncnet.mel_encoder.filters.numpy(), CROP_SIZE)[0]


def new_model():
    torch.manual_seed(0)
    model = LawDNet(LawDNetConfig())
    model.mel_encoder.filters.copy_(load_syncnet(device="cpu").mel_encoder.filters)
    model.audio_to_lip.filters.uniform_()
    return model


def test_a_run_stopped_in_its_last_stage_resumes_to_the_same_weights(video, tmp_path, monkeypatch):
    whisper = Whisper()
    monkeypatch.setattr(audio_to_lips, "load_whisper", lambda *_: whisper)
    monkeypatch.setattr(audio_to_lip, "_BATCH_SIZE", 2)

    def stop(task, done):
        if task.startswith("Training") and done > 0.8:
            raise Cancelled

    whole, resumed, warnings = tmp_path / "whole", tmp_path / "resumed", []
    train_on_videos([video], new_model(), CONFIG, whole)
    with pytest.raises(Cancelled):
        train_on_videos([video], new_model(), CONFIG, resumed, Progress(stop))
    assert not resumed.exists()
    train_on_videos([video], new_model(), CONFIG, resumed, Progress(warn=warnings.append))
    assert whole.read_bytes() == resumed.read_bytes() and "step 1;" in warnings[-1]
    assert not list(tmp_path.glob("*.checkpoint"))
    before, after = new_model(), load_lawdnet(whole, "cpu")
    for old, new in zip(before.parameters(), after.parameters(), strict=True):
        assert not torch.equal(old.half(), new.half())


@pytest.mark.parametrize("shift", [-4, 5])
def test_sound_that_is_out_of_sync_is_corrected(recording, loss_networks, shift):
    late = replace(recording, power=delay_spectrum(recording.power, shift))
    (corrected,) = correct_offsets([late], loss_networks.syncnet)
    loudness = [each.power[::4].sum(1) ** 0.5 for each in (late, corrected)]
    before, after = (np.corrcoef(each, recording.shapes[:, 0])[0, 1] for each in loudness)
    assert before < 0.3 and after > 0.8


def test_cues_mark_the_frames_of_their_own_sounds_and_none_where_the_words_are_unknown():
    timeline = plan_timeline("my fee")
    m, _, f, _ = timeline.phones
    cues = cue_targets(timeline, round(25 * timeline.duration))
    for phone, cue in zip((m, f), cues.T, strict=True):
        assert cue.sum() / 25 == pytest.approx(phone.end - phone.start, abs=1e-4)
        assert phone.start <= cue.argmax() / 25 <= phone.end
    assert np.isnan(cue_targets(None, 3)).all()


@pytest.mark.parametrize("seed", range(4))
def test_an_augmented_face_keeps_its_outline_on_its_lips(recording, seed):
    augmentation = FaceAugmentation(recording.crops[0], np.random.default_rng(seed))
    crop, head_pose = augmentation.apply(recording, recording.shapes[:, 0].argmax())
    outline, onto_crop = head_pose.outline, head_pose.frontal.inverse
    _, upper, lower, _ = outline.columns[MIDDLE_COLUMN] + 1j * outline.edges[:, MIDDLE_COLUMN]
    places = onto_crop(np.array([upper + 2j, lower - 2j, lower + 4j]))
    *inside, lip = crop[places.imag.round().astype(int), places.real.round().astype(int), 2]
    assert max(inside) < 0.5 * lip and head_pose.shown.gap == pytest.approx(outline.gap, abs=0.5)


@pytest.mark.filterwarnings("ignore:.*(worker processes|fork)")
def test_precomputed_examples_fit_their_memory_and_are_all_different(recording, monkeypatch):
    monkeypatch.setattr("core.training.lipsync.batches._WORKERS", 1)
    runs = FrameRunSampler(SpeakerSampler([recording]), (32, 24), 1).precompute(
        1e6, torch.device("cpu")
    )
    assert 0.5e6 < sum(part.nbytes for part in runs) <= 1e6
    assert len(runs.real.flatten(1).float().unique(dim=0)) == len(runs.real)
    batch = runs.sample(3, np.random.default_rng(0))
    assert all((runs.real == real).flatten(1).all(1).any() for real in batch.real)


def test_a_speaker_with_many_recordings_does_not_dominate(recording):
    sampler = SpeakerSampler([recording] * 400 + [replace(recording, speaker="bo")] * 20)
    drawn = [each.speaker for each in sampler.draw(1000, np.random.default_rng(0))]
    assert 240 < drawn.count("bo") < 340


def test_sobel_gives_the_slopes_along_x_and_y():
    rows, columns = torch.meshgrid(torch.arange(5.0), torch.arange(6.0), indexing="ij")
    slopes = sobel((columns + 3 * rows).expand(1, 3, 5, 6))
    assert slopes[0].flatten(1).unique(dim=1).tolist() == [[2], [6]]


def test_data_with_nothing_to_learn_from_is_refused(video, loss_networks, tmp_path):
    with pytest.raises(InputError, match="no videos but those of ann"):
        find_videos(video.parent, ["ann"])
    with pytest.raises(InputError, match="needs Whisper"):
        train_on_videos(
            [video], new_model(), replace(CONFIG, synthetic_speech=True), tmp_path / "out"
        )
    with pytest.raises(InputError, match="use a longer video"):
        train_on_videos(
            [write_talking_video(tmp_path / "a.mp4", 0.4)], new_model(), CONFIG, tmp_path / "out"
        )
