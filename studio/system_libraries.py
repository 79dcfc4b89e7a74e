"""Name the missing Linux packages without which Qt would abort or play no sound."""

import ctypes
import os
import sys
from collections.abc import Mapping

# Each library, with its package on Debian and Ubuntu and on Fedora.
_WIDGETS = {
    "libGL.so.1": ("libgl1", "libglvnd-glx"),
    "libEGL.so.1": ("libegl1", "libglvnd-egl"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
}
_X11 = {
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-util.so.1": ("libxcb-util1", "xcb-util"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-render.so.0": ("libxcb-render0", "libxcb"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-shm.so.0": ("libxcb-shm0", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb"),
}
_SOUND = {
    "libpulse.so.0": ("libpulse0", "pulseaudio-libs"),
    "libva.so.2": ("libva2", "libva"),
    "libva-drm.so.2": ("libva-drm2", "libva"),
    "libXrandr.so.2": ("libxrandr2", "libXrandr"),
    "libgssapi_krb5.so.2": ("libgssapi-krb5-2", "krb5-libs"),
}


def _can_load(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _install_hint(what: str, libraries: Mapping[str, tuple[str, str]]) -> str | None:
    if sys.platform != "linux":
        return None
    missing = [packages for library, packages in libraries.items() if not _can_load(library)]
    if not missing:
        return None
    debian, fedora = (" ".join(dict.fromkeys(names)) for names in zip(*missing, strict=True))
    return (
        f"{what} needs system libraries that are missing; install them with "
        f"`sudo apt install {debian}` (on Fedora, `sudo dnf install {fedora}`)."
    )


def missing_for_window() -> str | None:
    """Return one sentence on why the window cannot open, or None if it can."""
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    wayland = bool(os.environ.get("WAYLAND_DISPLAY"))
    x11 = platform == "xcb" or not (platform or wayland)
    if sys.platform == "linux" and x11 and not os.environ.get("DISPLAY"):
        return (
            "There is no display to open the window on; start Tonguetip from a desktop, "
            "or see `tonguetip --help` for the commands that need none."
        )
    return _install_hint("The window", _WIDGETS | _X11 if x11 else _WIDGETS)


def missing_for_sound() -> str | None:
    """Return one sentence on why the window cannot play or record sound, or None if it can."""
    return _install_hint("Sound in the window", _SOUND)
