"""Gather the licence of everything that is in the app."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distributions
from pathlib import Path

NOTICES = Path(__file__).with_name("notices")
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_CODE = (".py", ".pyc", ".pyi")


def write_licences(bundled: Iterable[Path], folder: Path) -> None:
    """Fill `folder` with a text for each package that any of the `bundled` files came from."""
    files = set(bundled)
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(NOTICES, folder)
    packages = folder / "packages"
    packages.mkdir()
    for package in distributions(path=[sysconfig.get_path("purelib")]):
        if package.name != "tonguetip" and not files.isdisjoint(_files(package)):
            (packages / f"{package.name}-{package.version}.txt").write_text(_text(package), "utf-8")
    python = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    shutil.copy(next(Path(python).glob("LICENSE*.txt")), packages / "Python.txt")
    if sys.platform == "linux":
        for name in _debian_packages(files):
            shutil.copy(f"/usr/share/doc/{name}/copyright", packages / f"{name}.txt")


def _files(package: Distribution) -> list[Path]:
    return [Path(file.locate()) for file in package.files or ()]


def _text(package: Distribution) -> str:
    """What the package declares, followed by every licence file that it holds."""
    fields = ("Name", "Version", "Author", "Home-page", "Project-URL", "License")
    declared = [
        f"{field}: {value}"
        for field, value in package.metadata.items()  # type: ignore[attr-defined]
        if field in (*fields, "License-Expression") or value.startswith("License ::")
    ]
    texts = [
        f"===== {file} =====\n\n{Path(file.locate()).read_text('utf-8', 'replace')}"
        for file in package.files or ()
        if _LICENCE_FILE.search(str(file)) and file.suffix not in _CODE
    ]
    return "\n\n".join(("\n".join(declared), *texts))


def _debian_packages(files: set[Path]) -> set[str]:
    """The system's packages that own these libraries, whether dpkg has them in /lib or /usr/lib."""
    system = [file for file in files if file.match("lib/*-linux-gnu/*.so*")]
    search = ["dpkg-query", "--search", *(f"*/{file.parent.name}/{file.name}" for file in system)]
    return {
        line.partition(":")[0] for line in subprocess.check_output(search, text=True).splitlines()
    }
