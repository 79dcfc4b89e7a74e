"""Which consonants can begin an English syllable."""

from collections.abc import Sequence

# The clusters that can begin an English syllable.
_ONSETS = frozenset(
    "pl pɹ pj bl bɹ bj tɹ tw tj dɹ dw dj kl kɹ kw kj ɡl ɡɹ ɡw ɡj fl fɹ fj vj θɹ θw θj ʃɹ hj hw "  # noqa: SIM905
    "mj nj lj zj sp st sk sf sm sn sl sw sj spl spɹ spj stɹ stj skɹ skw skj skl".split()
)


def is_onset(symbols: Sequence[str]) -> bool:
    return "".join(symbols) in _ONSETS or (len(symbols) == 1 and symbols[0] != "ŋ")
