"""Every action of the window, with its menu, icon and shortcut."""

import sys

from PySide6.QtGui import QKeySequence

from studio.shell.actions import ActionSpec, MenuSpec

_Key = QKeySequence.StandardKey
SEPARATOR = None
# The Control key. On a Mac, Qt's "Ctrl" is Command, whose H, M and Space belong to the system.
_CONTROL = "Meta" if sys.platform == "darwin" else "Ctrl"


def _playing(name: str, text: str, icon: str, key: str, checkable: bool = False) -> ActionSpec:
    """An action that has a plain key, and the same with Control while text is being typed."""
    return ActionSpec(name, text, icon, key, checkable, typing_keys=(f"{_CONTROL}+{key}",))


SPEEDS = (1.0, 0.75, 0.5, 0.25, 0.1)
WORKSPACES = ("lesson", "style", "clips", "lipsync")
THEMES = ("system", "light", "dark")

MENUS = (
    MenuSpec("file", "&File", (
        ActionSpec("new", "&New Lesson", "file-plus", _Key.New),
        ActionSpec("open", "&Open…", "folder-open", _Key.Open),
        MenuSpec("recent", "Open &Recent"),
        MenuSpec("examples", "Open E&xample"),
        SEPARATOR,
        ActionSpec("save", "&Save", "save", _Key.Save),
        ActionSpec("save_as", "Save &As…", "", "Ctrl+Shift+S"),
        ActionSpec("save_copy", "Save a &Copy to Share…"),
        SEPARATOR,
        ActionSpec("export", "&Export…", "share", "Ctrl+E"),
        SEPARATOR,
        ActionSpec("quit", "&Quit", "", "Ctrl+Q"),
    )),
    MenuSpec("edit", "&Edit", (
        ActionSpec("undo", "&Undo", "undo-2", _Key.Undo),
        ActionSpec("redo", "&Redo", "redo-2", _Key.Redo),
        SEPARATOR,
        ActionSpec("choose_front", "&Front View…", "scan-face"),
        ActionSpec("dictionary", "Personal &Dictionary…", "book-a"),
    )),
    MenuSpec("lesson", "&Lesson", (
        ActionSpec("add_speech", "Add &Word or Sentence", "message-square", "Ctrl+Return"),
        ActionSpec("add_sound", "Add &Sound…", "audio-lines"),
        ActionSpec("add_comparison", "Add &Comparison", "columns-2", "Ctrl+Shift+Return"),
        ActionSpec("add_title", "Add &Title Card", "heading"),
        ActionSpec("paste_list", "&Paste a List…", "clipboard-list", "Ctrl+Shift+V"),
        ActionSpec("open_list", "Open a &List…", "sheet", "Ctrl+Shift+O"),
        ActionSpec("find_words", "&Find Words…", "search", "Ctrl+Shift+F"),
        ActionSpec("starter_lesson", "St&arter Lesson…", "languages"),
        SEPARATOR,
        ActionSpec("cut_items", "Cut", "scissors", "Ctrl+X"),
        ActionSpec("copy_items", "C&opy", "copy", "Ctrl+C"),
        ActionSpec("paste_items", "Paste", "clipboard-paste", "Ctrl+V"),
        ActionSpec("duplicate", "D&uplicate", "copy-plus", "Ctrl+D"),
        ActionSpec("move_up", "Move U&p", "arrow-up", "Alt+Shift+Up"),
        ActionSpec("move_down", "Move Dow&n", "arrow-down", "Alt+Shift+Down"),
        ActionSpec("remove", "&Delete", "trash"),
        SEPARATOR,
        ActionSpec("edit_text", "&Edit the Text", "", "F2"),
        ActionSpec("previous_item", "Pre&vious Item", "", "Alt+Up"),
        ActionSpec("next_item", "Ne&xt Item", "", "Alt+Down"),
        SEPARATOR,
        MenuSpec("close_up", "Close-up", (
            ActionSpec("close_up_off", "The Whole &Head", group="close_up"),
            ActionSpec("close_up_mouth", "The &Mouth", group="close_up"),
            ActionSpec("close_up_lips", "&Lips and Tongue Tip", group="close_up"),
            SEPARATOR,
            ActionSpec("close_up_all", "Use for &Every Item"),
        )),
        ActionSpec("pin_arrow", "Pin an Arrow", "move-up-left", "Ctrl+Shift+A", checkable=True),
        ActionSpec("pin_ring", "Pin a Ring", "circle", "Ctrl+Shift+R", checkable=True),
        SEPARATOR,
        ActionSpec("record", "&Record…", "mic", "Ctrl+R"),
        ActionSpec("load_recording", "Load a Recording or Text&Grid…", "file-music"),
        ActionSpec("save_textgrid", "Save T&iming as TextGrid…", ""),
    )),
    MenuSpec("style", "&Style", (
        ActionSpec("load_picture", "Load a &Picture…", "image-plus", "Ctrl+Shift+P"),
        ActionSpec("detect_picture", "&Find Points Again", "scan-search"),
        ActionSpec("guide_points", "Place Points &Step by Step", "footprints"),
        ActionSpec("flip", "F&lip", "arrow-left-right"),
        SEPARATOR,
        ActionSpec("cut_again", "&Cut Again", "scissors"),
        ActionSpec("redraw", "Re&draw as a New Style", "pen-tool"),
        ActionSpec("export_layers", "Save L&ayers as PSD…", "layers"),
        SEPARATOR,
        ActionSpec("import_style", "&Import Style…", "download"),
        ActionSpec("export_style", "&Export Style…", "upload"),
        ActionSpec("remove_style", "&Remove Style", "trash"),
    )),
    MenuSpec("clips", "&Clips", (
        ActionSpec("load_clips", "Load &Clips…", "file-video-camera", "Ctrl+Shift+L"),
        ActionSpec("load_folder", "Load a &Folder of Clips…", "folder-plus"),
        ActionSpec("detect_clip", "&Track Again", "scan-search"),
        ActionSpec("next_doubtful", "Next &Doubtful Frame", "circle-alert", "D"),
        ActionSpec("copy_points", "C&opy Points", "copy", _Key.Copy),
        ActionSpec("paste_points", "Paste Poi&nts", "clipboard-paste", _Key.Paste),
        SEPARATOR,
        ActionSpec("cut_clip", "C&ut by Its Text", "whole-word"),
        ActionSpec("load_clip_textgrid", "&Load a TextGrid…", "file-input"),
        ActionSpec("use_shapes", "Use This Spea&ker’s Shapes", "user-round-check"),
        ActionSpec("split_clip", "S&plit into Sounds", "scissors"),
        SEPARATOR,
        ActionSpec("clip_to_lesson", "&Add to Lesson", "list-plus"),
        ActionSpec("export_clip", "Export in This &Style…", "share"),
        ActionSpec("export_side_by_side", "Export Side &by Side…", "columns-2"),
        ActionSpec("export_points", "Export Points as CS&V…", "sheet"),
        ActionSpec("export_clip_textgrid", "Export Text&Grid…", "file-text"),
        SEPARATOR,
        ActionSpec("import_clips", "&Import Clip Set…", "download"),
        ActionSpec("export_clips", "&Export Clip Set…", "upload"),
        ActionSpec("remove_clip", "&Remove Clip", "trash"),
    )),
    MenuSpec("playback", "&Play", (
        ActionSpec("play", "&Play", "play", "Space", typing_keys=("Ctrl+P", f"{_CONTROL}+Space")),
        ActionSpec("rewind", "To the &Start", "skip-back", "Home"),
        _playing("previous_frame", "Previous &Frame", "chevron-left", ","),
        _playing("next_frame", "&Next Frame", "chevron-right", "."),
        _playing("previous_sound", "Pre&vious Sound", "chevrons-left", "["),
        _playing("next_sound", "Ne&xt Sound", "chevrons-right", "]"),
        _playing("hold", "&Hold This Sound", "hand", "H"),
        SEPARATOR,
        _playing("loop", "&Loop", "repeat", "L", checkable=True),
        _playing("mute", "&Mute", "volume-x", "M", checkable=True),
        ActionSpec("slower", "Slo&wer", "", "-", typing_keys=("Ctrl+Down",)),
        ActionSpec("faster", "F&aster", "", "=", typing_keys=("Ctrl+Up",)),
        SEPARATOR,
        ActionSpec("present", "P&resent", "presentation", "F5"),
    )),
    MenuSpec("view", "&View", (
        ActionSpec("lesson", "&Lesson", "graduation-cap", "Ctrl+1", group="workspace"),
        ActionSpec("style", "&Style", "palette", "Ctrl+2", group="workspace"),
        ActionSpec("clips", "&Clips", "clapperboard", "Ctrl+3", group="workspace"),
        ActionSpec("lipsync", "Li&p Sync", "scan-face", "Ctrl+4", group="workspace"),
        SEPARATOR,
        ActionSpec("fold_all", "Only the &Picture", "maximize", "F11", checkable=True),
        ActionSpec("left_panel", "L&eft Panel", "panel-left", "F6", checkable=True),
        ActionSpec("bottom_panel", "&Timeline", "panel-bottom", "F7", checkable=True),
        ActionSpec("right_panel", "&Right Panel", "panel-right", "F8", checkable=True),
        ActionSpec("curves", "&Voice and Movement Curves", "activity", "Shift+F7", checkable=True),
        SEPARATOR,
        ActionSpec("zoom_in", "Zoom &In", "zoom-in", "Ctrl+="),
        ActionSpec("zoom_out", "Zoom &Out", "zoom-out", "Ctrl+-"),
        ActionSpec("zoom_fit", "Zoom to &Fit", "scan", "Ctrl+0"),
        SEPARATOR,
        ActionSpec("system", "S&ystem Theme", group="theme"),
        ActionSpec("light", "Li&ght Theme", group="theme"),
        ActionSpec("dark", "&Dark Theme", group="theme"),
    )),
    MenuSpec("help", "&Help", (
        ActionSpec("shortcuts", "&Keyboard Shortcuts", "keyboard", "F1"),
        ActionSpec("report", "&Report a Problem…", "bug"),
        ActionSpec("about", "&About Tonguetip", "info"),
    )),
)  # fmt: skip
