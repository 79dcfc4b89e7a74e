import pytest

from core.evaluation.homographs import accuracy
from core.runtime.errors import InputError
from core.training.homographs import fit, wikipedia_examples


def write_data(folder, sentences):
    lines = ["homograph\twordid\tsentence\tstart\tend"]
    for label, sentence in sentences:
        start = sentence.encode().index(b"bass")
        lines.append(f"bass\t{label}\t{sentence}\t{start}\t{start + 4}")
    (folder / "train.tsv").write_text("\n".join(lines), encoding="utf-8")
    return list(wikipedia_examples(folder))


def test_the_model_learns_a_topic_from_sentences_with_byte_offsets(tmp_path):
    templates = ["Zoë’s 25 {} and bass today.", "He saw {} near a bass.", "The bass was by the {}."]
    topics = {"bass": "guitars", "bass_corp": "trout"}
    examples = write_data(
        tmp_path,
        [
            (label, template.format(word))
            for template in templates
            for label, word in topics.items()
        ],
    )
    assert {example.word for example in examples} == {"bass"}
    assert accuracy(examples[4:], fit(examples[:4])) == 1


def test_a_folder_without_the_data_is_named(tmp_path):
    with pytest.raises(InputError, match=r"train\.tsv"):
        list(wikipedia_examples(tmp_path))
