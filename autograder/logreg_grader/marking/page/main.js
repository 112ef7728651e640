// Connects keys, buttons and dialogs to the desk.

import * as desk from "./desk.js";
import { isComposing, keyName } from "./keys.js";
import { ask } from "./server.js";
import { $, showPoints } from "./view.js";

const HEARTBEAT_MS = 5000;

const scroll = (pages) => $("answer").scrollBy(0, pages * $("answer").clientHeight);
const names = () => document.body.classList.contains("is-instructor") && desk.toggleNames();

function askName() {
  $("name").value = localStorage.marker ?? $("name").value;
  $("name-dialog").showModal();
  $("name").select();
}

const keys = {
  Enter: desk.save,
  Escape: desk.revert,
  ArrowLeft: desk.back,
  Backspace: desk.back,
  ArrowRight: desk.skip,
  ArrowDown: () => scroll(0.4),
  ArrowUp: () => scroll(-0.4),
  0: desk.none,
  F: desk.full,
  S: desk.same,
  C: () => $("comment").focus(),
  M: () => $("mark").select(),
  L: desk.list,
  N: names,
  Q: desk.home,
};

function actionInField(name, event) {
  if (isComposing(event)) return undefined;
  if (name === "Escape") return () => event.target.blur();
  if (name === "Enter" && !event.shiftKey) return desk.save;
  const comment = name === "ArrowUp" && event.target === $("comment") && desk.earlierComment();
  return comment ? () => desk.edit({ comment }) : undefined;
}

function actionFor(event) {
  const name = keyName(event);
  if (!desk.card) return keys[name] === desk.back ? desk.back : undefined;
  if (event.target.matches("#comment, #mark")) return actionInField(name, event);
  // Someone who reached a button with Tab means that button.
  if (name === "Enter" && event.target.matches("button, a, summary")) return undefined;
  if (!/^\d$/.test(name)) return keys[name];
  if (desk.question.items.length) return keys[name] ?? (() => desk.toggle(name - 1));
  return () => {
    desk.edit({ mark: name });
    $("mark").focus();
  };
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  const action = actionFor(event);
  if (!action && !(desk.busy && desk.card && event.key.length === 1)) return;
  event.preventDefault();
  if (!desk.busy && !event.repeat) action();
});

const { save, back, skip, same, full, none, home, list } = desk;
const buttons = { save, back, skip, same, full, none, home, list, names, marker: askName };
for (const [id, action] of Object.entries(buttons)) $(id).onclick = () => desk.busy || action();

addEventListener("click", ({ target, detail }) => {
  // After a click, Enter must still save.
  if (detail && !target.closest("dialog")) document.activeElement.closest("button, [type=checkbox]")?.blur();
  if (target.matches(".prose img")) target.classList.toggle("large");
});
$("comment").oninput = () => desk.edit({ comment: $("comment").value });
$("mark").oninput = () => desk.edit({ mark: $("mark").value });

$("send").onchange = async () => {
  await desk.sendItems($("send").checked);
  $("send").checked = desk.question.items_sent;
};

$("edit-points").onclick = () => showPoints(desk.question.items);
$("points-form").onsubmit = async (event) => {
  if (event.submitter.value === "cancel") return;
  event.preventDefault();
  const inputs = [...$("points-rows").querySelectorAll("input")];
  try {
    await desk.setPoints(Object.fromEntries(inputs.map((input) => [input.dataset.item, input.value])));
    $("points-dialog").close();
  } catch (error) {
    $("points-problem").textContent = error.message;
  }
};

$("name-dialog").onclose = () => {
  const name = $("name").value.trim();
  if (!name) return askName();
  $("marker").textContent = localStorage.marker = name;
  $("questions").querySelector(".unfinished")?.focus();
};

setInterval(desk.heartbeat, HEARTBEAT_MS);
addEventListener("pagehide", () => ask("leave").catch(() => {}));

await desk.resume(async () => {
  const { is_instructor, login } = await ask("welcome");
  document.body.classList.toggle("is-instructor", is_instructor);
  $("name").value = login;
});
$("marker").textContent = localStorage.marker ?? "";
if (!localStorage.marker) askName();
