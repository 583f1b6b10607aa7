// Follows the game, and passes the therapist's commands to it.

import { drawHand } from "./hand.js";

const POLL_MS = 100;
const SIGNALS = { ok: "Good", degraded: "Poor", lost: "Lost" };
const part = (id) => document.getElementById(id);

// Writing the same words again would make a screen reader say them again.
function write(element, words) {
  if (element.textContent !== words) element.textContent = words;
}

function notify(id, words) {
  write(part(id), words ?? "");
  part(id).hidden = !words;
}

// Elements are kept, not made anew, so that a click or the keyboard's focus is not lost.
function fill(parent, items, make, show) {
  while (parent.children.length > items.length) parent.lastElementChild.remove();
  while (parent.children.length < items.length) parent.append(make());
  items.forEach((item, number) => show(parent.children[number], item, number));
}

function showInput(row, input) {
  write(row.querySelector("h3"), input.name);
  write(row.querySelector(".tag"), SIGNALS[input.signal]);
  row.querySelector(".tag").classList.toggle("warm", input.signal !== "ok");
  write(row.querySelector(".help"), input.advice);
  fill(row.querySelector(".meters"), input.levels, () => document.createElement("meter"), (meter, level, number) => {
    meter.value = level;
    meter.ariaLabel = `Sensor ${number + 1}`;
  });
}

function showRunning(game) {
  const level = game.level ? `Level ${game.level_number} of ${game.level_count}: ${game.level}` : "Under way";
  write(part("state"), game.paused ? `Paused. ${level}` : level);
  write(part("pause"), game.paused ? "Carry on" : "Pause");
  part("pause").dataset.action = game.paused ? "start" : "pause";
  for (const button of document.querySelectorAll("[data-in-level]")) button.disabled = !game.level;
  part("windowless").hidden = game.windowed;
  drawHand(part("hand"), game.points);
  notify("movement", game.movement);
  write(part("elapsed"), game.elapsed);
  write(part("completed"), game.level ? `${game.completed} of ${game.trials}` : "–");
  write(part("score"), game.trials ? game.score.toFixed(0) : "–");
  write(part("difficulty"), game.difficulty ? game.difficulty.toFixed(0) : "–");
  write(part("title"), game.title);
  write(part("words"), [game.instruction, ...game.lines].filter(Boolean).join("\n"));
  fill(part("options"), game.options, () => document.createElement("button"), (button, words, number) => {
    write(button, words);
    Object.assign(button.dataset, { action: "choose", value: number });
    button.classList.toggle("chosen", number === game.marked);
  });
  part("no-signal").hidden = game.inputs.length > 0;
  fill(part("inputs"), game.inputs, () => part("input").content.firstElementChild.cloneNode(true), showInput);
}

function showEnded(game) {
  for (const element of document.querySelectorAll("[data-while-running]")) element.hidden = true;
  write(part("state"), "The game window has closed.");
  write(part("ending"), game.state === "failed" ? "It could not go on" : "Finished");
  if (game.session) part("onward").href += `/${game.session}`;
  part("onward").hidden = game.state === "failed" && !game.session;
  part("ended").hidden = false;
}

async function follow() {
  let game;
  try {
    game = await (await fetch("live/state")).json();
  } catch {
    notify("error", "The console has closed. A session goes on in its own window, and is saved.");
    return;
  }
  notify("error", game.error);
  notify("warning", game.warning);
  if (game.state === "finished" || game.state === "failed") return showEnded(game);
  if (game.state === "running") showRunning(game);
  setTimeout(follow, POLL_MS);
}

document.addEventListener("click", ({ target, detail: clicks }) => {
  const { action, value = "", confirm: question } = target.dataset;
  // The second half of a double click would answer the next question, or undo a pause.
  if (clicks > 1 && !["easier", "harder"].includes(action)) return;
  if (action && (!question || confirm(question))) {
    fetch("live/command", { method: "POST", body: new URLSearchParams({ action, value }) });
  }
});
follow();
