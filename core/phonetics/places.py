"""The places of articulation, and the part that is active at each."""

ARTICULATORS = {
    "bilabial": "lips", "labiodental": "lips", "linguolabial": "tip", "dental": "tip",
    "alveolar": "tip", "postalveolar": "tip", "retroflex": "tip", "alveolopalatal": "tip",
    "palatal": "body", "velar": "body", "uvular": "body", "pharyngeal": "root",
    "epiglottal": "epiglottis", "glottal": "glottis",
}  # fmt: skip
_DOUBLE = {"labiovelar": ("bilabial", "velar"), "labiopalatal": ("bilabial", "palatal")}


def places_in(place: str) -> tuple[str, ...]:
    """The one or two places that a name stands for, from front to back. A vowel has none."""
    return _DOUBLE.get(place) or tuple(filter(None, place.split("-")))


def double_place(first: str, second: str) -> str:
    """The name for two places at once."""
    both = tuple(sorted((first, second), key=list(ARTICULATORS).index))
    return next((name for name, places in _DOUBLE.items() if places == both), "-".join(both))
