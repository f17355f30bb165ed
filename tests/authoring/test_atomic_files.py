import multiprocessing
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from authoring.atomic_files import atomic_write


def write(path, content=b"content", **options):
    with atomic_write(path, **options) as stream:
        stream.write(content)


def test_a_file_is_replaced_whole_or_not_at_all(tmp_path):
    for content in (b"first", b"second"):
        write(tmp_path / "file", content)
    with pytest.raises(ZeroDivisionError), atomic_write(tmp_path / "file") as stream:
        stream.write(b"%d" % (1 / 0))
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("file", b"second")]


def test_a_file_has_the_usual_permissions_unless_others_are_asked_for(tmp_path):
    (tmp_path / "usual").touch()
    write(tmp_path / "file")
    write(tmp_path / "private", mode=0o600)
    assert (tmp_path / "file").stat().st_mode == (tmp_path / "usual").stat().st_mode
    assert (tmp_path / "private").stat().st_mode & 0o777 == 0o600


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_what_a_killed_write_left_is_private_and_the_next_write_removes_it(tmp_path):
    def die():
        with atomic_write(tmp_path / "file") as stream:
            stream.write(bytes(100_000))
            os.kill(os.getpid(), signal.SIGKILL)

    (process := multiprocessing.get_context("fork").Process(target=die)).start()
    process.join()
    (left,) = tmp_path.iterdir()
    assert (process.exitcode, left.suffix) == (-signal.SIGKILL, ".part")
    assert left.stat().st_mode & 0o777 == 0o700
    write(tmp_path / "other")
    assert list(tmp_path.iterdir()) == [tmp_path / "other"]


def test_writers_in_one_folder_do_not_remove_each_others_work(tmp_path):
    paths = [tmp_path / str(number) for number in range(200)]
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(write, paths))
    assert set(tmp_path.iterdir()) == set(paths)
