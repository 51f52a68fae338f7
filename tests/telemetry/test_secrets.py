import time
from pathlib import Path

import pytest
import yaml
from scripted import ROOT

from verify_tui.documents import read_document
from verify_tui.telemetry.secrets import blank_secrets, mask_secrets

CASES = yaml.safe_load(Path(__file__).with_name("secrets.yaml").read_text(encoding="utf-8"))


def cases(group):
    return [text for texts in CASES[group].values() for text in texts]


@pytest.mark.parametrize("text", cases("masked"))
def test_a_secret_goes_and_what_is_around_it_stays(text):
    for hidden in (mask_secrets(text), blank_secrets(text)):
        assert "S3CRET" not in hidden and "opensesame" not in hidden
        assert hidden.count("kept") == text.count("kept")
    assert len(blank_secrets(text)) == len(text)
    assert mask_secrets(mask_secrets(text)) == mask_secrets(text)


@pytest.mark.parametrize("text", cases("untouched"))
def test_prose_and_counts_are_untouched(text):
    assert mask_secrets(text) == text


def test_the_sample_contracts_are_untouched():
    files = [file for file in (ROOT / "sample_contracts").iterdir() if file.suffix in (".pdf", ".txt", ".docx")]
    texts = [read_document(file, file.read_bytes()).text for file in files]
    assert texts and list(map(mask_secrets, texts)) == texts


@pytest.mark.parametrize(
    "piece",
    [
        *("a", "a.", "a:", "\\", " ", "password", "password=", "token: ", 'key="', "token [", "<password> ", "eyJ"),
        *("://a:", "curl ", "-u ", "sk-", "basic ", "insert into a(pwd) values ", "key=a", "cookie: ", "auth "),
    ],
)
def test_the_time_is_linear(piece):
    def seconds(characters):
        started = time.process_time()
        mask_secrets(piece * (characters // len(piece)))
        return time.process_time() - started

    assert seconds(80_000) < 24 * seconds(10_000) + 0.05  # quadratic would be 64 times
