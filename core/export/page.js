// Without scripts, each video keeps the browser's own controls.
for (const card of document.querySelectorAll("article")) {
  const video = card.querySelector("video");
  const play = card.querySelector(".play");
  const plain = video.getAttribute("src");
  const start = () => video.play().catch(() => {}); // refused when another video cuts in

  const onToggle = (name, apply) => {
    const button = card.querySelector(name);
    button?.addEventListener("click", () => {
      const on = button.getAttribute("aria-pressed") !== "true";
      button.setAttribute("aria-pressed", on);
      apply(on);
      if (on) start();
    });
  };

  video.controls = false;
  card.querySelector(".controls").hidden = false;
  play.onclick = video.onclick = () => (video.paused ? start() : video.pause());
  video.onplay = () => {
    for (const other of document.querySelectorAll("video")) if (other !== video) other.pause();
    play.textContent = "Pause";
  };
  video.onpause = video.onemptied = () => (play.textContent = "Play");
  onToggle(".slow", (on) => (video.playbackRate = video.defaultPlaybackRate = on ? 0.5 : 1));
  onToggle(".loop", (on) => (video.loop = on));
  onToggle(".drill", (on) => (video.src = on ? video.dataset.drill : plain));
}
