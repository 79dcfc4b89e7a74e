"""Build the app for the system that this runs on, and put its download in dist/."""

import argparse
import platform
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
WORK = ROOT / "build" / sys.platform
PYTHON = WORK / "env" / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
APP = WORK / "app"
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
CPU_TORCH_INDEX = "https://download.pytorch.org/whl/cpu"


def run(*command: str | Path) -> None:
    subprocess.run(command, cwd=ROOT, check=True)


def install(torch: Path | None) -> None:
    """Install the project and PyInstaller in an environment that holds nothing else."""
    if not PYTHON.exists():
        venv.create(WORK / "env", with_pip=True, symlinks=sys.platform != "win32")
    pip = (PYTHON, "-m", "pip", "install", "--prefer-binary", "-c", "constraints.txt")
    if torch:
        run(*pip, "--no-deps", torch.resolve())
    elif sys.platform == "linux":  # There, the usual build comes with several GB of CUDA.
        run(*pip, "--no-deps", "--index-url", CPU_TORCH_INDEX, "torch")
    run(*pip, ".[app]")


def freeze() -> None:
    options = ("--noconfirm", "--workpath", WORK, "--distpath", APP)
    run(PYTHON, "-P", "-m", "PyInstaller", *options, HERE / "tonguetip.spec")


def pack_linux(name: str, quick: bool) -> Path:
    folder, archive = APP / "tonguetip", ROOT / "dist" / f"{name}-linux-{platform.machine()}.tar.xz"
    shutil.copytree(HERE / "linux", folder, dirs_exist_ok=True)
    shutil.copytree(WORK / "licences", folder / "licences", dirs_exist_ok=True)
    compress = f"--use-compress-program=xz -T0 --x86 --lzma2=preset={1 if quick else 6}"
    run("tar", "-cf", archive, compress, "--owner=0", "--group=0", "-C", APP, folder.name)
    return archive


def pack_windows(name: str, quick: bool) -> Path:
    folder, setup = APP / "tonguetip", ROOT / "dist" / f"{name}-windows-setup.exe"
    shutil.copytree(WORK / "licences", folder / "licences", dirs_exist_ok=True)
    values = {"VERSION": VERSION, "APP": folder, "ICON": WORK / "icon.ico", "SETUP": setup}
    defines = [f"-D{key}={value}" for key, value in values.items()]
    compress = f"-XSetCompressor {'zlib' if quick else '/SOLID lzma'}"
    run("makensis", "-V2", compress, *defines, HERE / "windows" / "setup.nsi")
    return setup


def pack_macos(name: str, quick: bool) -> Path:
    folder, image = WORK / "image", ROOT / "dist" / f"{name}-macos-{platform.machine()}.dmg"
    shutil.rmtree(folder, ignore_errors=True)
    run("ditto", APP / "Tonguetip.app", folder / "Tonguetip.app")
    (folder / "Applications").symlink_to("/Applications")
    options = ("-volname", "Tonguetip", "-fs", "HFS+", "-format", "ULFO" if quick else "ULMO")
    run("hdiutil", "create", "-ov", *options, "-srcfolder", folder, image)
    return image


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="compress less, for a trial")
    parser.add_argument("--torch", type=Path, metavar="WHEEL", help="a CPU build of torch to use")
    args = parser.parse_args()
    pack = {"linux": pack_linux, "win32": pack_windows, "darwin": pack_macos}[sys.platform]
    install(args.torch)
    freeze()
    (ROOT / "dist").mkdir(exist_ok=True)
    download = pack(f"Tonguetip-{VERSION}", args.quick)
    print(f"Built {download}, {download.stat().st_size / 1e6:.0f} MB.")


if __name__ == "__main__":
    main()
