"use strict";
const all = (selector) => [...document.querySelectorAll(selector)];
const skills = all(".skill");
const words = skills.map((skill) => skill.firstElementChild.textContent.toLowerCase());
const search = document.querySelector("[type=search]");
let technique = "";

function filter() {
  const kinds = all("nav :checked").map((box) => box.value);
  const query = search.value.trim().toLowerCase();
  let shown = 0;
  skills.forEach((skill, i) => {
    const { kind, techniques } = skill.dataset;
    skill.hidden = !(kinds.includes(kind) && techniques.includes(technique) && words[i].includes(query));
    shown += !skill.hidden;
  });
  document.querySelector("output").textContent = `${shown} shown`;
}

document.querySelector("nav").addEventListener("input", filter);
for (const button of all(".matrix button")) {
  button.addEventListener("click", () => {
    technique = technique === button.dataset.technique ? "" : button.dataset.technique;
    for (const b of all(".matrix button")) b.setAttribute("aria-pressed", b.dataset.technique === technique);
    filter();
  });
}
// The toggle event does not bubble, so it is caught on its way down.
document.querySelector("main").addEventListener("toggle", ({ target }) => {
  const details = target.querySelector("template");
  details?.replaceWith(details.content);
}, true);

filter();
if (skills.length > 0) skills[0].open = true;
