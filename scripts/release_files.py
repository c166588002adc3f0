"""Packs what is already built into the two release files: the wheel with the commands, and their archive."""

import argparse
import base64
import hashlib
import platform
import shutil
import stat
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

ON_WINDOWS = sys.platform == "win32"
COMMANDS = ("labyrinth", "daedalus", "icarus", "arena", "maze")
LICENSE = Path(__file__).parents[1] / "LICENSE"


def add_commands(wheel: Path, commands: list[Path], packed: Path, level: int) -> None:
    """Installers put the files in a wheel's `scripts` folder on the PATH as they are.

    An entry point would not do: the sandbox starts the executable of `arena` as its first process.
    """
    name = "-".join(wheel.name.split("-")[:2])
    record_path = f"{name}.dist-info/RECORD"
    with zipfile.ZipFile(wheel) as old, zipfile.ZipFile(packed, "w") as new:
        record = old.read(record_path).decode().splitlines()
        for command in commands:
            content = command.read_bytes()
            entry = zipfile.ZipInfo(f"{name}.data/scripts/{command.name}")
            entry.external_attr = (stat.S_IFREG | 0o755) << 16
            new.writestr(entry, content, zipfile.ZIP_DEFLATED, level)
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
            record.append(f"{entry.filename},sha256={digest},{len(content)}")
        for entry in old.infolist():
            is_record = entry.filename == record_path
            new.writestr(entry, "\n".join([*record, ""]) if is_record else old.read(entry))


def write_wheel(wheel: Path, commands: list[Path], folder: Path, level: int) -> Path:
    with tempfile.TemporaryDirectory() as scratch:
        packed = Path(scratch, wheel.name)
        if sys.platform == "linux":
            # auditwheel chooses the manylinux tag from all that the wheel holds. With a patcher, it would
            # turn a command that needs a rare library into a Python script. Without one, it fails.
            add_commands(wheel, commands, packed, level=0)
            audited = Path(scratch, "audited")
            repair = [sys.executable, "-m", "auditwheel", "repair", "--patcher=none", f"-z{level}"]
            subprocess.run([*repair, f"--wheel-dir={audited}", str(packed)], check=True)
            (packed,) = audited.iterdir()
        else:
            add_commands(wheel, commands, packed, level)
        return Path(shutil.copyfile(packed, folder / packed.name))


def write_archive(version: str, commands: list[Path], folder: Path, level: int) -> Path:
    system = platform.system().lower().replace("darwin", "macos")
    name = f"labyrinth-{version}-{system}-{platform.machine().lower()}"
    path = folder / (f"{name}.zip" if ON_WINDOWS else f"{name}.tar.gz")
    if ON_WINDOWS:
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=level) as zip_archive:
            for file in [*commands, LICENSE]:
                zip_archive.write(file, f"{name}/{file.name}")
    else:
        with tarfile.open(path, "w:gz", compresslevel=level) as tar_archive:
            for file in [*commands, LICENSE]:
                # A new entry, so that the builder's user and umask are not passed on.
                entry = tarfile.TarInfo(f"{name}/{file.name}")
                entry.size, entry.mtime = file.stat().st_size, int(file.stat().st_mtime)
                entry.mode = 0o755 if file in commands else 0o644
                with file.open("rb") as content:
                    tar_archive.addfile(entry, content)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", type=Path, help="the wheel of `maturin build --compatibility linux`")
    parser.add_argument("commands", type=Path, help="the folder that holds the built commands")
    parser.add_argument("folder", type=Path, help="where to write the release files")
    parser.add_argument("--no-compression", action="store_true", help="faster, for tests")
    flags = parser.parse_args()

    # auditwheel keeps such a tag, even if the commands need a newer glibc.
    if "manylinux" in flags.wheel.name:
        parser.error(f"{flags.wheel.name} has its tag already: build it with `--compatibility linux`")
    commands = [flags.commands / (f"{name}.exe" if ON_WINDOWS else name) for name in COMMANDS]
    for path in [flags.wheel, *commands]:
        if not path.is_file():
            parser.error(f"{path} is missing: scripts/release builds it")

    flags.folder.mkdir(parents=True, exist_ok=True)
    version, level = flags.wheel.name.split("-")[1], 0 if flags.no_compression else 9
    print("Wrote", write_wheel(flags.wheel, commands, flags.folder, level))
    print("Wrote", write_archive(version, commands, flags.folder, level))


if __name__ == "__main__":
    main()
