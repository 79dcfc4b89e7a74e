// Without scripts, each video keeps the browser's own controls.
for (const card of document.querySelectorAll("article")) {
  const video = card.querySelector("video");
  const play = card.querySelector(".play");
  const loop = card.querySelector(".loop");
  const versions = card.querySelectorAll("[data-version]");
  const normal = video.getAttribute("src");
  const start = () => video.play().catch(() => {}); // refused when another version cuts in
  const toggle = () => (video.paused ? start() : video.pause());

  video.controls = false;
  card.querySelector(".controls").hidden = false;
  play.onclick = video.onclick = toggle;
  video.onplay = () => {
    for (const other of document.querySelectorAll("video")) if (other !== video) other.pause();
    play.textContent = "Pause";
  };
  video.onpause = () => (play.textContent = "Play");
  loop.onclick = () => {
    video.loop = !video.loop;
    loop.setAttribute("aria-pressed", video.loop);
    if (video.loop) start();
  };
  for (const button of versions) {
    button.onclick = () => {
      const on = button.getAttribute("aria-pressed") !== "true";
      for (const each of versions) each.setAttribute("aria-pressed", on && each === button);
      video.src = on ? video.dataset[button.dataset.version] : normal;
      start();
    };
  }
}
