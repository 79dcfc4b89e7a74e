"""PyInstaller's description of the app. `build.py` runs it."""

import platform
import sys
from importlib.metadata import version
from pathlib import Path

# Last on the path, so that Tonguetip itself is taken from its installed wheel.
sys.path.append(str(Path(SPECPATH).parent))

from core.lesson.files import SUFFIX
from installer import contents
from installer.icons import write_icon
from installer.licences import write_licences

WINDOWS, MACOS = sys.platform == "win32", sys.platform == "darwin"
WORK = Path(workpath).parent
IDENTIFIER = "org.tonguetip.Tonguetip"

found = Analysis(
    [str(Path(SPECPATH) / "start.py")],
    binaries=contents.libraries(),
    datas=contents.data_files(),
    hiddenimports=contents.hidden_imports(),
    excludes=list(contents.UNUSED_MODULES),
    module_collection_mode=dict.fromkeys(contents.WITH_SOURCE, "pyz+py"),
)
if sys.platform == "linux":
    found.exclude_system_libraries(contents.SYSTEM_LIBRARIES)
files = contents.used(found.binaries + found.datas)
sources = [Path(source) for _, source, _ in files + found.pure + found.scripts if source]
write_licences(sources, WORK / "licences")
if MACOS:  # Nothing can be added to the app once it is signed.
    files += Tree(str(WORK / "licences"), "licences")

icon = str(write_icon(WORK / ("icon.icns" if MACOS else "icon.ico")))
modules = PYZ(found.pure)
# Only Windows needs two programs, since there a program either has a console or has no output.
consoles = {"tonguetip-window": False, "tonguetip": True} if WINDOWS else {"tonguetip": not MACOS}
programs = [
    EXE(modules, found.scripts, name=name, console=console, icon=icon, exclude_binaries=True)
    for name, console in consoles.items()
]
folder = COLLECT(*programs, files, name="tonguetip")

if MACOS:
    lesson_type = f"{IDENTIFIER}.lesson"
    BUNDLE(
        folder,
        name="Tonguetip.app",
        icon=icon,
        bundle_identifier=IDENTIFIER,
        version=version("tonguetip"),
        info_plist={
            # pip takes the newest wheels that the builder can run.
            "LSMinimumSystemVersion": f"{platform.mac_ver()[0].partition('.')[0]}.0",
            "NSMicrophoneUsageDescription": "Tonguetip records your voice for a lesson.",
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "Tonguetip lesson",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [lesson_type],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": lesson_type,
                    "UTTypeDescription": "Tonguetip lesson",
                    "UTTypeConformsTo": ["public.data", "public.content"],
                    "UTTypeTagSpecification": {"public.filename-extension": [SUFFIX[1:]]},
                }
            ],
        },
    )
