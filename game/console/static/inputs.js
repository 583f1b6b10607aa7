// Lists cameras and sensors after the page has loaded, since finding them takes a second or two.

const found = document.querySelector("#found");
const looking = document.querySelector("#looking");

function show([input, name, help]) {
  let option = [...found.children].find((each) => each.querySelector("input").value === input);
  option ??= found.appendChild(document.querySelector("#option").content.firstElementChild.cloneNode(true));
  option.querySelector("input").value = input;
  option.querySelector("[data-name]").textContent = name;
  option.querySelector(".help").textContent = help;
}

async function look(network) {
  looking.textContent = "Looking for cameras and sensors…";
  const reply = await fetch(found.dataset.find, { method: "POST", body: new URLSearchParams({ network }) });
  const answer = await reply.json();
  answer.found.forEach(show);
  looking.textContent = answer.words;
}

for (const button of document.querySelectorAll("[data-look]")) {
  button.addEventListener("click", () => look(button.dataset.look));
}
look("");
