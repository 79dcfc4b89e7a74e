"""What a sound's airstream and phonation change in the air of a plain pulmonic sound."""

from core.animation.clip import Clip
from core.animation.motion import CHANNEL, PoseVector

VOICELESS_GLOTTIS = 0.8  # how open the glottis is when the vocal folds are still
_VIBRATING_GLOTTIS = {"breathy": 0.62, "creaky": 0.0}
_EJECTIVE_FRICTION_PRESSURE = 0.7


def with_airstream(air: PoseVector, clip: Clip) -> PoseVector:
    """The air channels with the sound's own glottis, and its own direction of flow."""
    air = air.copy()
    # The folds of [ɦ] vibrate while air hisses between them, which is breathy voice.
    is_murmur = clip.place == "glottal" and clip.has_friction
    for feature in clip.features & _VIBRATING_GLOTTIS.keys() or ["breathy"] * is_murmur:
        narrowing = VOICELESS_GLOTTIS - _VIBRATING_GLOTTIS[feature]
        air[CHANNEL["glottis"]] = VOICELESS_GLOTTIS - narrowing * air[CHANNEL["voicing"]]
    if clip.airstream == "ejective" or (clip.airstream == "implosive" and not clip.voiced):
        air[CHANNEL["glottis"]] = 0
        air[CHANNEL["pressure"]] += _EJECTIVE_FRICTION_PRESSURE * air[CHANNEL["friction"]]
    if clip.airstream in ("implosive", "click"):
        air[[CHANNEL["pressure"], CHANNEL["airflow"]]] *= -1
    return air
