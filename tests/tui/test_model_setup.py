from driving import drive, press, screen_text
from scripted import SUPPLY

from verify_tui.inference import FOR_CONTRACTS, Library
from verify_tui.tui.app import VerifyApp


def test_an_upgrade_fetches_only_the_new_starter_and_says_how_to_add_the_second_reader(workspace, monkeypatch):
    *installed, new = FOR_CONTRACTS
    notices = []
    monkeypatch.setattr(Library, "has", lambda self, name: name in installed)
    monkeypatch.setattr(Library, "pull", lambda self, name, progress, **options: installed.append(name))
    monkeypatch.setattr(VerifyApp, "notify", lambda self, message, **options: notices.append(message))

    async def scenario(pilot):
        assert f"{new}." in screen_text(pilot.app)
        await press(pilot, "enter")

    drive(VerifyApp(workspace, [SUPPLY]), scenario)
    assert installed == list(FOR_CONTRACTS)
    assert "second reader" in notices[-1] and notices[-1].endswith("verify-tui models pull")
