"""Everything that the window can be told to do, and the menu where each command stands."""

from PySide6.QtGui import QKeySequence

from studio.shell.actions import Command, Menu

Key = QKeySequence.StandardKey
LINE = None

SPEEDS = (1.0, 0.75, 0.5, 0.25, 0.1)
WORKSPACES = ("lesson", "style", "clips", "lipsync")
THEMES = ("system", "light", "dark")

MENUS = (
    Menu("file", "&File", (
        Command("new", "&New Lesson", "file-plus", Key.New),
        Command("open", "&Open…", "folder-open", Key.Open),
        Menu("recent", "Open &Recent"),
        Menu("examples", "Open E&xample"),
        LINE,
        Command("save", "&Save", "save", Key.Save),
        Command("save_as", "Save &As…", "", "Ctrl+Shift+S"),
        LINE,
        Command("export", "&Export…", "share", "Ctrl+E"),
        LINE,
        Command("quit", "&Quit", "", "Ctrl+Q"),
    )),
    Menu("edit", "&Edit", (
        Command("undo", "&Undo", "undo-2", Key.Undo),
        Command("redo", "&Redo", "redo-2", Key.Redo),
        LINE,
        Command("dictionary", "Personal &Dictionary…", "book-a"),
    )),
    Menu("lesson", "&Lesson", (
        Command("add_speech", "Add &Word or Sentence", "message-square", "Ctrl+Return"),
        Command("add_sound", "Add &Sound…", "audio-lines"),
        Command("add_comparison", "Add &Comparison", "columns-2", "Ctrl+Shift+Return"),
        Command("add_title", "Add &Title Card", "heading"),
        Command("paste_list", "&Paste a List…", "clipboard-list", "Ctrl+Shift+V"),
        Command("open_list", "Open a &List…", "sheet", "Ctrl+Shift+O"),
        LINE,
        Command("duplicate", "D&uplicate", "copy", "Ctrl+D"),
        Command("move_up", "Move U&p", "arrow-up", "Alt+Shift+Up"),
        Command("move_down", "Move Dow&n", "arrow-down", "Alt+Shift+Down"),
        Command("remove", "&Delete", "trash"),
        LINE,
        Command("edit_text", "&Edit the Text", "", "F2"),
        Command("previous_item", "Pre&vious Item", "", "Alt+Up"),
        Command("next_item", "Ne&xt Item", "", "Alt+Down"),
        LINE,
        Command("record", "&Record…", "mic", "Ctrl+R"),
        Command("load_recording", "Load a Recording or Text&Grid…", "file-music"),
        Command("save_textgrid", "Save T&iming as TextGrid…", ""),
    )),
    Menu("style", "&Style", (
        Command("load_picture", "Load a &Picture…", "image-plus", "Ctrl+Shift+P"),
        Command("detect_picture", "&Find Points Again", "scan-search"),
        Command("walk", "Place Points &Step by Step", "footprints"),
        Command("flip", "F&lip", "arrow-left-right"),
        LINE,
        Command("import_style", "&Import Style…", "download"),
        Command("export_style", "&Export Style…", "upload"),
        Command("remove_style", "&Remove Style", "trash"),
    )),
    Menu("clips", "&Clips", (
        Command("load_clips", "Load &Clips…", "file-video-camera", "Ctrl+Shift+L"),
        Command("load_folder", "Load a &Folder of Clips…", "folder-plus"),
        Command("detect_clip", "&Track Again", "scan-search"),
        Command("split_clip", "S&plit into Sounds", "scissors"),
        LINE,
        Command("clip_to_lesson", "&Add to Lesson", "list-plus"),
        Command("export_clip", "Export in This &Style…", "share"),
        LINE,
        Command("import_clips", "&Import Clip Set…", "download"),
        Command("export_clips", "&Export Clip Set…", "upload"),
        Command("remove_clip", "&Remove Clip", "trash"),
    )),
    Menu("playback", "&Play", (
        Command("play", "&Play", "play", "Space"),
        Command("rewind", "To the &Start", "skip-back", "Home"),
        Command("previous_frame", "Previous &Frame", "chevron-left", ","),
        Command("next_frame", "&Next Frame", "chevron-right", "."),
        Command("previous_sound", "Pre&vious Sound", "chevrons-left", "["),
        Command("next_sound", "Ne&xt Sound", "chevrons-right", "]"),
        Command("hold", "&Hold This Sound", "hand", "H"),
        LINE,
        Command("loop", "&Loop", "repeat", "L", checkable=True),
        Command("mute", "&Mute", "volume-x", "M", checkable=True),
        Command("slower", "Slo&wer", "", "-"),
        Command("faster", "F&aster", "", "="),
        LINE,
        Command("present", "P&resent", "presentation", "F5"),
    )),
    Menu("view", "&View", (
        Command("lesson", "&Lesson", "graduation-cap", "Ctrl+1", group="workspace"),
        Command("style", "&Style", "palette", "Ctrl+2", group="workspace"),
        Command("clips", "&Clips", "clapperboard", "Ctrl+3", group="workspace"),
        Command("lipsync", "Li&p Sync", "scan-face", "Ctrl+4", group="workspace"),
        LINE,
        Command("zoom_in", "Zoom &In", "zoom-in", "Ctrl+="),
        Command("zoom_out", "Zoom &Out", "zoom-out", "Ctrl+-"),
        Command("zoom_fit", "Zoom to &Fit", "scan", "Ctrl+0"),
        LINE,
        Command("system", "S&ystem Theme", group="theme"),
        Command("light", "Li&ght Theme", group="theme"),
        Command("dark", "&Dark Theme", group="theme"),
    )),
    Menu("help", "&Help", (
        Command("shortcuts", "&Keyboard Shortcuts", "keyboard", "F1"),
        Command("about", "&About Tonguetip", "info"),
    )),
)  # fmt: skip
