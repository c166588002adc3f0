"""Installs the release files as a user would. scripts/python packs them, and names their folder."""

import base64
import csv
import hashlib
import json
import os
import re
import shutil
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest
from support import run

COMMANDS = {"labyrinth", "daedalus", "icarus", "arena", "maze"}
# Only in the sandbox is a program's folder /bot.
SANDBOX_CHECK = 'import os; assert os.getcwd() == "/bot"\n'
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has glibc")


def release_file(pattern: str) -> Path:
    assert "RELEASE_FILES" in os.environ, "run scripts/python test, or set RELEASE_FILES to their folder"
    (path,) = Path(os.environ["RELEASE_FILES"]).glob(pattern)
    return path


def installed_by_pip() -> Path:
    """The environment of these tests is a fresh one, into which pip has installed the wheel."""
    return Path(sysconfig.get_path("scripts"))


def installed_by_uv() -> Path:
    folders = {
        name: str(Path(name).absolute()) for name in ("UV_TOOL_DIR", "UV_TOOL_BIN_DIR", "UV_CACHE_DIR")
    }
    run("uv", "tool", "install", "--python", sys.executable, release_file("*.whl"), env=os.environ | folders)
    folder = Path(folders["UV_TOOL_BIN_DIR"])
    assert {path.name for path in folder.iterdir()} == COMMANDS
    return folder


def unpacked_from_archive() -> Path:
    Path("unpacked").mkdir()
    run("tar", "-xf", release_file("labyrinth-*"), "-C", "unpacked")
    (folder,) = Path("unpacked").absolute().iterdir()
    assert {path.name for path in folder.iterdir()} == COMMANDS | {"LICENSE"}
    return folder


@pytest.mark.parametrize("install", [installed_by_pip, installed_by_uv, unpacked_from_archive])
def test_the_commands_work_with_no_rust(install):
    folder = install()
    tools = Path("tools").absolute()
    tools.mkdir()
    (tools / "python3").symlink_to(Path(sys.executable).resolve())
    if bwrap := shutil.which("bwrap"):
        (tools / "bwrap").symlink_to(bwrap)
    variables = {"PATH": str(tools), "HOME": str(Path.cwd())}

    def command(name, *arguments):
        return run(folder / name, *arguments, env=variables)

    version = release_file("*.whl").name.split("-")[1]
    for name in COMMANDS:
        assert command(name, "--version") == f"{name} {version}\n"
        assert not (folder / name).read_bytes().startswith(b"#!")
    assert "3 games, 3 solved" in command("labyrinth", "--times", "3", "--port", "0")

    command("arena", "new", "mybot")
    bot = Path("mybot/bot.py")
    if sys.platform == "linux":
        bot.write_text(SANDBOX_CHECK + bot.read_text())
    score = json.loads(command("arena", "score", "mybot", "--maze", "prim", "--games", "5", "--json"))
    (result,) = (result for result in score["results"] if result["icarus"] == "mybot")
    assert (result["games"], result["unsolved"]) == (5, 0)


def test_the_wheel_lists_each_file_with_its_hash():
    with zipfile.ZipFile(release_file("*.whl")) as wheel:
        (record,) = (name for name in wheel.namelist() if name.endswith("/RECORD"))
        listed = {row[0]: row[1] for row in csv.reader(wheel.read(record).decode().splitlines())}
        files = [entry.filename for entry in wheel.infolist() if not entry.is_dir()]
        assert sorted(listed) == sorted(files)
        for name in set(files) - {record}:
            digest = base64.urlsafe_b64encode(hashlib.sha256(wheel.read(name)).digest())
            assert listed[name] == f"sha256={digest.decode().rstrip('=')}"


@on_linux
def test_the_manylinux_tag_promises_no_older_glibc_than_the_commands_need():
    promised = re.findall(r"manylinux_2_(\d+)_", release_file("*.whl").name)
    symbols = run("objdump", "--dynamic-syms", *(installed_by_pip() / name for name in COMMANDS))
    needed = re.findall(r"GLIBC_2\.(\d+)", symbols)
    assert min(map(int, promised)) >= max(map(int, needed))
