"""Make a sound's clip from a user's recording or from a reshaped key pose."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.animation.built_in import VOWEL_FIRMNESS, built_in_clip
from core.animation.clip import Clip, Key
from core.animation.contact import HISSING, OPEN, closed, constriction, tongue_gaps, widened
from core.animation.motion import Motion, Vector, motion_from_poses
from core.phonetics.words import Accent
from core.tract.pose import Pose

NEAR_MISS = 9.0  # millimetres by which tracking may miss a constriction that the sound must have
KEYS = 5  # through a hold that moves


@dataclass(frozen=True)
class Marks:
    """Seconds at which the approach, the hold and the release begin, and the release ends."""

    approach: float
    hold: float
    release: float
    end: float


def find_marks(symbol: str, accent: Accent, times: Sequence[float], poses: Sequence[Pose]) -> Marks:
    """The hold is where the mouth is furthest from rest and, for a consonant, narrowest."""
    model = built_in_clip(symbol, accent)
    moves = np.array([_measures(pose) for pose in poses])
    moves -= (moves[0] + moves[-1]) / 2
    if model.manner == "diphthong":  # from the likest pose to its start to the likest to its end
        rest = _measures(built_in_clip("rest", accent).pose)
        to_start, to_end = (
            np.linalg.norm(moves - (_measures(key.pose) - rest), axis=1) for key in model.held
        )
        first = int(to_start.argmin())
        return Marks(times[0], times[first], times[first + to_end[first:].argmin()], times[-1])
    away = np.linalg.norm(moves, axis=1)
    score = away / max(away.max(), 1e-9)
    if not model.is_vowel and model.place != "glottal":
        gaps = np.maximum([constriction(model, pose) for pose in poses], 0)
        score += 2 * (gaps.max() - gaps) / max(np.ptp(gaps), OPEN)
    peak = int(score.argmax())
    outside = np.flatnonzero(score < score[peak] - 0.15 * np.ptp(score))
    first = outside[outside < peak].max(initial=-1) + 1
    last = outside[outside > peak].min(initial=len(score)) - 1
    return Marks(times[0], times[first], times[last], times[-1])


def clip_from_poses(
    symbol: str,
    accent: Accent,
    times: Sequence[float],
    poses: Sequence[Pose],
    marks: Marks | None = None,
) -> Clip:
    """The recording gives the shape, and the built-in clip what a side view cannot show."""
    model = built_in_clip(symbol, accent)
    marks = marks or find_marks(symbol, accent, times, poses)
    motion = motion_from_poses(times, poses)
    keys = _hold(model, motion, marks)
    rest = built_in_clip("rest", accent).pose
    for start, end, at in ((marks.approach, marks.hold, -1), (marks.release, marks.end, 1)):
        for share in (0.35, 0.7) if end > start else ():
            seen = motion.pose_at(start + share * (end - start))
            nearness = share if at < 0 else 1 - share
            edge = model.held[0 if at < 0 else -1].pose
            unseen = Pose.from_vector(rest.vector() + nearness * (edge.vector() - rest.vector()))
            keys.append(Key(at + share, _completed(seen, unseen)))
    return _with_keys(model, sorted(keys, key=lambda key: key.at))


def reshaped(clip: Clip, key: int, pose: Pose) -> Clip:
    """The clip with this pose for one key of its hold. Each part that was moved holds firm."""
    old = clip.held[key]
    was, along = old.pose, np.hypot(*(pose.tongue - old.pose.tongue).T)
    tip, body, root = (part.max() for part in np.array_split(along, 3))
    moved = {
        "tip": tip,
        "body": body,
        "root": root,
        "jaw": pose.jaw - was.jaw,
        "lips": pose.lip_gap - was.lip_gap,
        "rounding": 10 * (pose.lip_protrusion - was.lip_protrusion),
    }
    own = _with_keys(clip, [replace(old, pose=pose) if it is old else it for it in clip.keys])
    firm = {part: max(own.firmness[part], 0.95) for part, by in moved.items() if abs(by) > 0.5}
    return replace(own, firmness={**own.firmness, **firm})


def _measures(pose: Pose) -> Vector:
    return np.array([pose.jaw, pose.lip_gap, *pose.tongue[::8].ravel()])


def _with_keys(clip: Clip, keys: Sequence[Key]) -> Clip:
    # A sound that had no shape of its own now has one to keep.
    firmness = dict(clip.firmness if any(clip.firmness.values()) else VOWEL_FIRMNESS)
    if 1 in (firmness["tip"], firmness["body"]):  # this speaker may use another part of the tongue
        firmness |= {"tip": 1, "body": 1}
    return replace(clip, keys=tuple(keys), firmness=firmness)


def _hold(model: Clip, motion: Motion, marks: Marks) -> list[Key]:
    shares = np.linspace(0, 1, KEYS).tolist()
    seen = [motion.pose_at(marks.hold + at * (marks.release - marks.hold)) for at in shares]
    if model.manner in ("affricate", "trill"):  # shut, and then parted
        tightest = min(seen, key=lambda pose: constriction(model, pose))
        shares, seen = [0.0, 1.0], [tightest, seen[-1]]
    first, last = (model.held[end].pose.vector() for end in (0, -1))
    models = [Pose.from_vector(first + at * (last - first)) for at in shares]
    near = min(constriction(model, pose) for pose in seen) < NEAR_MISS
    return [
        Key(at, _constricted(model, _completed(pose, like), like, near))
        for at, pose, like in zip(shares, seen, models, strict=True)
    ]


def _completed(seen: Pose, unseen: Pose) -> Pose:
    """Whether the nose is shut is the sound's own: tracking is too coarse to tell."""
    return replace(
        unseen,
        jaw=seen.jaw,
        lip_gap=seen.lip_gap,
        lip_protrusion=max(seen.lip_protrusion, unseen.lip_protrusion),
        larynx=seen.larynx,
        tongue=seen.tongue,
    )


def _constricted(model: Clip, pose: Pose, like: Pose, near: bool) -> Pose:
    """Make a constriction that was nearly seen, and part a gap that was too small to see."""
    lips = max(pose.lip_gap, min(like.lip_gap, OPEN))
    if model.labial and like.lip_gap <= OPEN and near:
        lips = like.lip_gap
    pose = replace(pose, lip_gap=lips)
    wanted, gap = float(tongue_gaps(like).min()), float(tongue_gaps(pose).min())
    if wanted < HISSING and near and gap > wanted:
        pose = closed(pose)
    if wanted > 0:
        pose = replace(pose, tongue=widened(pose.tongue, pose.velum, min(wanted, OPEN)))
    return pose
