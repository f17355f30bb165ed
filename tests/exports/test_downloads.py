import io
import zipfile

import pyrage
import pytest

from authoring.errors import InputError
from authoring.people.permissions import OWNER
from authoring.releases.canaries import list_canaries
from authoring.releases.releases import make_release
from authoring.reports.tasks import change_task, new_task
from authoring.sets.sets import create_set
from exports.downloads import DownloadOptions, prepare_download
from schemas.protocol import Protocol
from tests.builders import ANSWER, SET, Team


@pytest.fixture
def team(tmp_path, serve):
    return Team(tmp_path / "team", serve)


def prepared(team, set_name=SET, **options):
    return prepare_download(team.workspace, OWNER, set_name, DownloadOptions(**options))


def text_of(content, name):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return archive.read(name).decode()


def test_a_download_holds_what_was_chosen_and_is_named_for_it(team):
    team.write()
    drafts = prepared(team)
    assert (drafts.file_name, drafts.decrypt_command) == ("pilot-unchecked-jsonl.zip", "")
    assert ANSWER in text_of(drafts.content, "questions.jsonl")

    make_release(team.workspace, OWNER, SET)
    blind = prepared(team, release=1, format_name="csv", with_answers=False, recipient="A/B Ltd.")
    assert blind.file_name == "pilot-1-csv-A-B-Ltd-no-answers.zip"
    assert ANSWER not in text_of(blind.content, "questions.csv")
    assert "A/B Ltd." in [copy.recipient for copy in list_canaries(team.workspace, OWNER, SET)]


def test_an_encrypted_download_opens_with_its_key(team):
    team.write()
    identity = pyrage.x25519.Identity.generate()
    download = prepared(
        team, encryption="public keys", public_keys=f"\n{identity.to_public()}\n \n"
    )
    assert download.file_name == "pilot-unchecked-jsonl.zip.age"
    assert download.decrypt_command.endswith(download.file_name)
    assert ANSWER in text_of(pyrage.decrypt(download.content, [identity]), "questions.jsonl")


@pytest.mark.parametrize("encryption", ["passphrase", "public keys"])
def test_encryption_with_an_empty_field_is_refused_and_never_skipped(team, encryption):
    team.write()
    with pytest.raises(InputError, match="Give a public key, or a passphrase"):
        prepared(team, encryption=encryption)


def test_report_tasks_go_out_in_their_own_format(team):
    create_set(team.workspace, OWNER, "essays", Protocol(), kind="reports")
    new_task(team.workspace, OWNER, "essays", "Health")
    change_task(team.workspace, OWNER, "essays", 1, lambda task: task.but(prompt="Why sleep?"))
    download = prepared(team, "essays")
    assert download.file_name == "essays-unchecked-tasks.zip"
    assert "Why sleep?" in text_of(download.content, "query.jsonl")
