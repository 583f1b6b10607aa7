// Plays a session's repetitions one after another.

import { drawHand } from "./hand.js";

const part = (id) => document.getElementById(id);
const [list, slider] = [part("repetition"), part("frame")];
let clip = { frames: [], rate_hz: 1 };
let timer = null;
let loading = false;

const draw = () => drawHand(part("hand"), clip.frames[slider.valueAsNumber]);

async function load() {
  const position = list.value;
  loading = true;
  const loaded = await (await fetch(`${part("player").dataset.frames}/${position}`)).json();
  if (position !== list.value) return;
  [clip, loading] = [loaded, false];
  slider.max = clip.frames.length - 1;
  slider.value = 0;
  part("verdict").textContent = list.selectedOptions[0].dataset.verdict;
  draw();
}

const atClipEnd = () => slider.value === slider.max;
const atLastClip = () => list.selectedIndex === list.length - 1;

function step() {
  if (loading) return;
  if (!atClipEnd()) {
    slider.stepUp();
    draw();
  } else if (atLastClip()) {
    playOrPause();
  } else {
    list.selectedIndex += 1;
    load();
  }
}

function playOrPause() {
  if (!timer && atClipEnd() && atLastClip()) {
    list.selectedIndex = 0;
    load();
  }
  timer = timer ? clearInterval(timer) : setInterval(step, 1000 / clip.rate_hz);
  part("play").textContent = timer ? "Pause" : "Play";
}

if (list) {
  list.addEventListener("change", load);
  slider.addEventListener("input", draw);
  await load();
  part("play").addEventListener("click", playOrPause);
}
