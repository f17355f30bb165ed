"""Which files of a folder or an upload become a batch's documents."""

import os

import pytest

from authoring.coauthor import batch_documents
from authoring.coauthor.batch_documents import store_folder, store_uploads
from authoring.errors import InputError
from authoring.workspace import make_workspace


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "papers").mkdir()
    return folder


def stored_texts(workspace):
    return {path.read_text() for path in workspace.files.folder.rglob("*") if path.is_file()}


def test_hidden_files_links_that_leave_and_the_workspace_are_never_read(tmp_path, folder):
    workspace = make_workspace(folder / "workspace")
    for name in ("a.txt", "old/b.txt", ".env", ".git/config", "~$a.docx", "Thumbs.db", "../key"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(name)
    links = {"out": "../key", "up": "..", "env": ".env", "gone": "nothing", "loop": "loop"}
    links |= {"again": "old", "settings": "workspace/backtrail.toml", "git": ".git"}
    for name, target in links.items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe")

    documents = {one.name: one.problem for one in store_folder(workspace, folder)}

    assert stored_texts(workspace) == {"a.txt", "old/b.txt"}
    unread = {name for name, problem in documents.items() if problem}
    assert unread == {"out", "up", "env", "gone", "loop", "pipe"}
    assert "leaves the folder" in documents["out"]


def test_any_name_that_a_file_can_have_is_read(tmp_path, folder):
    names = ["港 ميناء.txt", "c:notes.txt", "back\\slash.txt", os.fsdecode(b"caf\xe9.txt")]
    for number, name in enumerate(names):
        (folder / name).write_text(str(number))
    workspace = make_workspace(tmp_path / "workspace")
    documents = store_folder(workspace, folder)
    assert stored_texts(workspace) == {"0", "1", "2", "3"}
    assert "caf?.txt" in [one.name for one in documents]


def test_a_folder_that_gives_no_documents_is_refused_with_its_cause(tmp_path, folder, monkeypatch):
    workspace = make_workspace(tmp_path / "workspace")
    (folder / ".hidden").write_text("key")
    for path, cause in (
        (folder, "no file"),
        (folder / ".hidden", "not a folder"),
        (tmp_path / "missing", "not a folder"),
        (workspace.root, "is the workspace"),
    ):
        with pytest.raises(InputError, match=cause):
            store_folder(workspace, path)
    monkeypatch.setattr(batch_documents, "MAX_DOCUMENTS", 1)
    for name in "ab":
        (folder / name).write_text(name)
    with pytest.raises(InputError, match="at most 1 "):
        store_folder(workspace, folder)
    assert not stored_texts(workspace)


def test_a_hidden_upload_is_left_out(tmp_path):
    workspace = make_workspace(tmp_path / "workspace")
    [document] = store_uploads(workspace, [("d/.git/config", b"key"), ("d/a.txt", b"text")])
    assert (document.name, stored_texts(workspace)) == ("d/a.txt", {"text"})
