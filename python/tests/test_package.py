from importlib import metadata
from pathlib import Path

from support import REPOSITORY

import labyrinth_gym


def test_the_installed_wheel_has_its_types():
    folder = Path(labyrinth_gym.__file__).parent
    assert not folder.is_relative_to(REPOSITORY)
    assert {"py.typed", "_native.pyi"} <= {path.name for path in folder.iterdir()}
    assert "Tag: cp310-abi3-" in metadata.distribution("labyrinth-gym").read_text("WHEEL")


def test_the_plain_git_url_installs_the_same_package():
    def settings(path):
        lines = (REPOSITORY / path).read_text().replace('"python/', '"').splitlines()
        return [line for line in lines if not line.startswith(("#", "manifest-path"))]

    assert settings("pyproject.toml") == settings("python/pyproject.toml")
