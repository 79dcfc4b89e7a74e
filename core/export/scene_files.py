"""Draw scenes and encode them as one video, one GIF or one folder of frames."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from core.export.endings import FILM_ENDINGS, FOLDER
from core.media.audio import Audio, join_sounds, write_wav
from core.media.folder import SOUND_NAME, write_frames
from core.media.limits import check_seconds
from core.media.scene import Frame, Scene, frame_count
from core.pipeline.takes import Take
from core.runtime.errors import InputError
from core.runtime.files import atomic_write, draft_with_folder
from core.runtime.parallel import WORKERS, parallel_map
from core.runtime.progress import QUIET, Progress

# Browsers stretch any delay under 20 ms to 100 ms.
MAX_GIF_FPS = 50


def drawing_threads(scene: Scene) -> int:
    """Networks release the GIL and cost more than the encoder. Other drawing does neither."""
    return WORKERS if scene.learned else max(1, WORKERS // 2)


def write_scenes(
    scenes: Iterable[Scene],
    out: Path,
    *,
    ending: str = "",
    fps: float = 30,
    sound: bool = True,
    count: int = 1,
    progress: Progress = QUIET,
) -> None:
    """Write scenes of one size, reading `scenes` lazily. `count` is their number, for progress.

    `ending` is by default that of `out`. Any but `FILM_ENDINGS` gives a folder of frames, which
    should be a draft from `core.export.outputs`.
    """
    ending = ending or out.suffix.lower()
    ending = ending if ending in FILM_ENDINGS else FOLDER
    if ending == ".gif" and fps > MAX_GIF_FPS:
        progress.warn(
            f"A GIF cannot play {fps:g} frames a second, so {out.name} has {MAX_GIF_FPS}."
        )
        fps = MAX_GIF_FPS
    is_video = ending not in (FOLDER, ".gif")
    with closing(_draw_frames(scenes, fps, count, out, progress, is_video)) as frames:
        if ending == FOLDER:
            _write_folder(frames, out, fps, sound)
            return
        with atomic_write(out) as draft:
            draft.touch()  # report an unwritable path before any frame is drawn
            if ending == ".gif":
                from core.media.gif import write_gif

                write_gif(frames, draft, fps)
            else:
                from core.media.video_writing import VIDEO_FORMATS, write_video

                write_video(frames, draft, VIDEO_FORMATS[ending], fps, sound)


def write_take(
    take: Take, out: Path, fps: float, progress: Progress = QUIET, sound: bool = True
) -> None:
    """Write one film with no chapter. In an MP4, a step that is repeated is encoded once."""
    scene, steps = replace(take.scene, title=""), dict.fromkeys(take.steps)
    sound = sound and scene.audio is not None
    if out.suffix.lower() != ".mp4" or len(steps) == len(take.steps):
        write_scenes([scene], out, fps=fps, sound=sound, progress=progress)
        return
    from core.media.video_writing import VideoPart, join_videos

    check_seconds(scene.duration, "The film")
    with draft_with_folder(out) as (draft, folder):
        videos = {step: folder / str(number) / out.name for number, step in enumerate(steps)}
        for number, (step, path) in enumerate(videos.items()):
            share = progress.within(number / len(steps), (number + 1) / len(steps))
            write_scenes([step], path, fps=fps, sound=False, progress=share)
        shown = [videos[step] for step in take.steps]
        join_videos([VideoPart(shown, scene.audio)], draft, fps, sound)


def _write_folder(
    frames: Iterable[tuple[Scene, int, Frame]], out: Path, fps: float, sound: bool
) -> None:
    """Write the frames and, if any scene has sound, a WAV that lasts exactly as long."""
    sounds: list[tuple[Audio | None, int]] = []

    def pictures() -> Iterator[Frame]:
        for scene, number, frame in frames:
            if number == 0:
                sounds.append((scene.audio, frame_count(scene.duration, fps)))
            yield frame

    write_frames(pictures(), out)
    if sound and any(audio for audio, _ in sounds):
        write_wav(join_sounds(sounds, fps), out / SOUND_NAME)


def _draw_frames(
    scenes: Iterable[Scene],
    fps: float,
    count: int,
    out: Path,
    progress: Progress,
    is_video: bool,
) -> Generator[tuple[Scene, int, Frame], None, None]:
    """Every frame in order, with its scene and its number there."""
    index = -1
    for index, scene in enumerate(scenes):
        check_seconds(scene.duration, scene.title or "The film")
        frames = frame_count(scene.duration, fps)
        times, threads = scene.prepared_times(fps), drawing_threads(scene)
        # A video's encoder has its own thread, so one more for drawing would only hand frames over.
        inline = is_video and threads == 1
        drawn = map(scene.frame, times) if inline else parallel_map(scene.frame, times, threads)
        for number, frame in enumerate(drawn):
            progress.report(f"Writing {out.name}", min(1, (index + number / frames) / count))
            yield scene, number, frame
    if index < 0:
        raise InputError(f"There is nothing to write to {out.name}; add something to say.")
