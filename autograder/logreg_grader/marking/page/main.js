// What the marker's keys and clicks do.

import * as drafts from "./draft.js";
import { isComposing, keyName } from "./keys.js";
import { ask, Unreachable } from "./server.js";
import * as view from "./view.js";

const { $ } = view;
const HEARTBEAT_MS = 5000;

let question = null, card = null, draft = null;
let busy = false, names = false, offline = false;
// The answers that this tab has left, and the comments that it has saved. The latest is last.
const trail = [], comments = [];
// The draft that was last saved, by question.
const latest = new Map();

const where = () => ({ question: question.id, student: card?.students[0], names });
const notify = (text) => ($("notice").textContent = text);

// One request at a time: a key pressed meanwhile was meant for an answer that nobody has seen yet.
async function act(request, failure = (error) => error.message) {
  if (busy) return;
  document.body.ariaBusy = busy = true;
  try {
    await request();
    view.showTrouble("");
  } catch (error) {
    offline = error instanceof Unreachable;
    view.showTrouble(failure(error));
  } finally {
    document.body.ariaBusy = busy = false;
  }
}

async function overview(outcome = "") {
  const reply = await ask("overview");
  question = card = null;
  history.replaceState(null, "", "#");
  view.showOverview(reply.questions, outcome, (id) => act(() => open({ question: id, move: "unmarked" })));
}

async function open(request) {
  await show(await ask("open", { names, ...request }));
}

async function show(reply) {
  if (!reply.card) return overview(reply.notice);
  showQuestion(reply);
  card = reply.card;
  history.replaceState(null, "", `#${new URLSearchParams({ question: question.id, student: card.students[0] })}`);
  document.activeElement.blur();
  view.showAnswer(card);
  edit(drafts.restore(card));
  notify([reply.notice, card.notice].filter(Boolean).join(" "));
}

function showQuestion(reply) {
  if (JSON.stringify(reply.question) !== JSON.stringify(question)) {
    view.showQuestion((question = reply.question), toggle);
  }
  view.showProgress(reply.progress);
}

function edit(changes = {}) {
  draft = { ...draft, ...changes };
  drafts.keep(card, draft);
  view.showDraft(question, card, draft, drafts.total(question, draft.ticked), drafts.differs(card, draft));
}

function tick(chosen) {
  if (!busy) edit({ ticked: question.items.filter(chosen).map((item) => item.text), mark: "" });
}

function toggle(place) {
  const toggled = question.items[place];
  if (toggled) tick((item) => Boolean(draft.ticked?.includes(item.text)) !== (item === toggled));
}

// By items where they can give these points, and otherwise as a free mark.
function give(points, chosen) {
  tick(chosen);
  if (!question.items.length || drafts.total(question, draft.ticked) !== points) {
    edit({ ticked: null, mark: String(points) });
  }
}

function notSaved(error) {
  const advice = error instanceof Unreachable ? " Your work is kept. Press Enter to try again." : "";
  return `Not saved. ${error.message}${advice}`;
}

function save() {
  const { ticked, mark, comment } = draft;
  if (ticked === null && !mark.trim()) return notify("Give a mark first. Press 0 for no marks, or → to skip.");
  if (card.marked && !drafts.differs(card, draft)) return leave("unmarked");
  act(async () => {
    const saving = card, given = mark.trim() || view.figure(drafts.total(question, ticked));
    localStorage.unsaved = location.hash;
    const reply = await ask("save", { ...where(), students: card.students, seen: card.seen, ...draft });
    localStorage.removeItem("unsaved");
    if (reply.saved) {
      drafts.forget(saving);
      trail.push(where());
      latest.set(question.id, draft);
      if (comment.trim() && !comments.includes(comment)) comments.push(comment);
    }
    await show(reply);
    if (reply.saved) view.showReceipt(saving, given);
    // A new answer needs a new mark, but the comment may still serve.
    else if (comment && card?.students.includes(saving.students[0])) edit({ comment });
  }, notSaved);
}

// An unmarked answer comes round again with its draft. A marked one would not.
function mayLeave() {
  if (!card?.marked || !drafts.differs(card, draft)) return true;
  notify("Your change is not saved. Press Enter to save it, or Esc to drop it.");
  return false;
}

function leave(move, student = card.students[0]) {
  if (!mayLeave()) return;
  act(async () => {
    const left = where();
    await open({ ...left, student, move });
    trail.push(left);
  });
}

function back() {
  if (!mayLeave() || !(card || trail.length)) return;
  act(async () => {
    await open(trail.length ? { ...trail.at(-1), names, move: "here" } : { ...where(), move: "previous" });
    trail.pop();
  });
}

function recallComment() {
  const place = draft.comment ? comments.indexOf(draft.comment) : comments.length;
  if (place > 0) edit({ comment: comments[place - 1] });
}

const commands = {
  save,
  back,
  skip: () => leave(card.marked ? "next" : "unmarked"),
  same: () => edit(latest.get(question.id)),
  full: () => give(question.max_points, (item) => item.points >= 0),
  none: () => give(0, (item) => item.points < 0),
  home: () => mayLeave() && act(overview),
  list: () =>
    act(async () =>
      view.showList(await ask("answers", where()), (student) => {
        $("list-dialog").close();
        leave("here", student);
      }),
    ),
  names() {
    if (!document.body.classList.contains("is-instructor")) return;
    $("names").ariaPressed = names = !names;
    act(() => open({ ...where(), move: "here" }));
  },
  marker() {
    $("name").value = localStorage.marker ?? $("name").value;
    $("name-dialog").showModal();
    $("name").select();
  },
  "edit-points": () => view.showPoints(question.items),
};

const scroll = (pages) => $("answer").scrollBy(0, pages * $("answer").clientHeight);
const keys = {
  Enter: save,
  ArrowLeft: back,
  Backspace: back,
  ArrowRight: commands.skip,
  ArrowDown: () => scroll(0.4),
  ArrowUp: () => scroll(-0.4),
  Escape: () => edit(drafts.saved(card)),
  0: commands.none,
  F: commands.full,
  S: commands.same,
  C: () => $("comment").focus(),
  M: () => $("mark").select(),
  L: commands.list,
  N: commands.names,
  Q: commands.home,
};

function actionFor(event) {
  const name = keyName(event), target = event.target;
  if (!card) return { ArrowLeft: back, Backspace: back }[name];
  if (target === $("comment") || target === $("mark")) {
    if (isComposing(event)) return undefined;
    if (name === "Escape") return () => target.blur();
    const recalling = name === "ArrowUp" && target === $("comment") && (!draft.comment || comments.includes(draft.comment));
    if (recalling) return recallComment;
    return name === "Enter" && !event.shiftKey ? save : undefined;
  }
  // Someone who reached a button with Tab means that button.
  if (name === "Enter" && target.matches("button, a, summary")) return undefined;
  if (!/^\d$/.test(name)) return keys[name];
  if (question.items.length) return keys[name] ?? (() => toggle(name - 1));
  return () => {
    edit({ mark: name });
    $("mark").focus();
  };
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  const action = actionFor(event);
  if (!action && !(busy && card)) return;
  event.preventDefault();
  if (!busy && !event.repeat) action();
});

for (const [id, command] of Object.entries(commands)) $(id).onclick = () => busy || command();
// After a click, Enter must still save.
addEventListener("click", ({ target, detail }) => {
  if (detail && !target.closest("dialog")) target.closest("button, [type=checkbox]")?.blur();
  if (target.matches(".prose img")) target.classList.toggle("large");
});
$("comment").oninput = () => edit({ comment: $("comment").value });
$("mark").oninput = () => edit({ mark: $("mark").value });

$("send").onchange = async () => {
  await act(async () => show(await ask("send", { ...where(), send: $("send").checked })));
  $("send").checked = question.items_sent;
};

$("points-form").onsubmit = async (event) => {
  if (event.submitter.value === "cancel") return;
  event.preventDefault();
  const inputs = [...$("points-rows").querySelectorAll("input")];
  const points = Object.fromEntries(inputs.map((input) => [input.dataset.item, input.value]));
  try {
    const reply = await ask("points", { ...where(), points });
    $("points-dialog").close();
    await show(reply);
  } catch (error) {
    $("points-problem").textContent = error.message;
  }
};

$("name-dialog").onclose = () => {
  const name = $("name").value.trim();
  if (!name) return commands.marker();
  $("marker").textContent = localStorage.marker = name;
  $("questions").querySelector(".unfinished")?.focus();
};

// Keeps this answer ours, and brings other markers' progress and changed points.
setInterval(async () => {
  const held = card;
  if (!held || busy) return;
  const reply = await ask("hold", where()).catch(() => null);
  if (!reply || card !== held || busy) return;
  showQuestion(reply);
  edit();
  if (offline) view.showTrouble(localStorage.unsaved ? "Not saved yet. The server is back: press Enter." : "");
  offline = false;
}, HEARTBEAT_MS);
addEventListener("pagehide", () => ask("leave").catch(() => {}));

act(async () => {
  const { is_instructor, login } = await ask("welcome");
  document.body.classList.toggle("is-instructor", is_instructor);
  $("marker").textContent = localStorage.marker ?? "";
  $("name").value = login;
  const place = Object.fromEntries(new URLSearchParams((location.hash || localStorage.unsaved || "").slice(1)));
  localStorage.removeItem("unsaved");
  await (place.question ? open({ ...place, move: "here" }).catch((error) => overview(error.message)) : overview());
  if (!localStorage.marker) commands.marker();
});
