import plistlib
import sys

import pytest

from explorer.cli import main
from explorer.desktop import identity, macos
from explorer.lessons.schema import SUFFIX as LESSON
from explorer.project.schema import SUFFIX as PROJECT
from explorer.tracing.storage import SUFFIX as TRACE


def test_the_bundle_declares_and_opens_the_files_that_the_app_writes():
    plist = plistlib.loads(plistlib.dumps(macos.file_type_declarations()))
    suffixes = {
        entry["UTTypeIdentifier"]: entry["UTTypeTagSpecification"]["public.filename-extension"]
        for entry in plist["UTExportedTypeDeclarations"]
    }
    opened = [suffixes[entry["LSItemContentTypes"][0]] for entry in plist["CFBundleDocumentTypes"]]
    assert opened == [[suffix[1:]] for suffix in (PROJECT, LESSON, TRACE)]


def test_the_folder_without_python_starts_itself(monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert identity.launch_command() == [sys.executable]


def test_macos_is_sent_to_the_bundle(monkeypatch, capsys):
    with pytest.raises(SystemExit):  # This loads the commands while the platform is the real one.
        main(["desktop", "--help"])
    monkeypatch.setattr(sys, "platform", "darwin")
    assert main(["desktop", "add"]) == 1
    assert "start.py bundle" in capsys.readouterr().err
