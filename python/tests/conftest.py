import pytest
from support import SMALL_MAZE


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def small_maze(tmp_path):
    path = tmp_path / "small.mazes"
    path.write_text(SMALL_MAZE)
    return path
