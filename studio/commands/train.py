"""`tonguetip train`: train or fine-tune a model."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from core.runtime.errors import InputError
from core.runtime.progress import Progress
from studio.commands.models import ModelJob, add_model_arguments, resolve_job
from studio.commands.options import add_device, add_output, refuse_overwriting

JOBS = {
    "detector": ModelJob(
        "core.training.detector.train:train_detector", ("weights", "resnet", "steps", "device")
    ),
    "lettering": ModelJob(
        "core.training.label_finder.train:train_label_finder", ("steps", "device"), needs_data=False
    ),
    "inpainter": ModelJob(
        "core.training.inpainter.train:train_inpainter", ("steps", "device"), needs_data=False
    ),
    "parts": ModelJob(
        "core.training.parts.train:train_parts", ("steps", "device"), needs_data=False
    ),
    "motion": ModelJob(
        "core.training.motion.train:train_motion", ("weights", "anew", "steps", "device")
    ),
    "movement": ModelJob("core.training.movement.train:train_movement", ("steps", "device")),
    "homographs": ModelJob("core.training.homographs:train_homographs"),
    "lawdnet": ModelJob(
        "core.training.lipsync.train:train_lawdnet", ("weights", "size", "steps", "device")
    ),
    "syncnet": ModelJob("core.training.lipsync.train_syncnet:train_syncnet", ("steps", "device")),
}


def add_arguments(parser: ArgumentParser) -> None:
    add_model_arguments(parser, JOBS)
    add_output(parser, "the weights to write; after a stop, the same command goes on")
    start = parser.add_mutually_exclusive_group()
    start.add_argument("--weights", type=Path, help="fine-tune these, not the shipped ones")
    start.add_argument("--resnet", type=Path, help="train anew, from these ResNet-18 weights")
    start.add_argument("--size", choices=("small", "paper"), help="train a LawDNet anew, this big")
    start.add_argument("--anew", action="store_true", default=None, help="train `motion` anew")
    parser.add_argument("--steps", type=int, help="how many batches to learn from")
    add_device(parser)


def run(args: Namespace, progress: Progress) -> None:
    if args.steps is not None and args.steps < 1:
        raise InputError(f"--steps {args.steps} would train nothing; give 1 or more.")
    if Path(args.out).is_dir():
        raise InputError(f"{args.out} is a folder; name the file to write.")
    refuse_overwriting(args.out, args.weights, args.resnet)
    train, options = resolve_job(JOBS[args.model], args)
    train(args.data, Path(args.out), progress, **options)
