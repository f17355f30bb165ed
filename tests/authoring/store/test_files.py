import os
import time

from authoring.store.files import Files


def test_what_stopped_arriving_a_day_ago_is_swept_away(tmp_path):
    for name, hours in {".incoming-left": 25, ".incoming-slow": 23, "ab": 25}.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "video").touch()
        os.utime(tmp_path / name / "video", (0, time.time() - hours * 3600))
        os.utime(tmp_path / name, (0, 0))
    with Files(tmp_path).incoming():
        pass
    assert sorted(path.name for path in tmp_path.iterdir()) == [".incoming-slow", "ab"]
