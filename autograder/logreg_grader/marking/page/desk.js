// The answer on the screen, and what a marker can do with it.

import * as drafts from "./draft.js";
import { ask, Unreachable } from "./server.js";
import * as view from "./view.js";

const { $ } = view;

export let question = null, card = null, draft = null;
export let busy = false;
let names = false, offline = false;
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

export function edit(changes) {
  draft = { ...draft, ...changes };
  drafts.keep(card, draft);
  redraw();
}

function redraw() {
  view.showDraft(question, card, draft, drafts.total(question, draft.ticked), drafts.differs(card, draft));
}

function tick(chosen) {
  if (!busy) edit({ ticked: question.items.filter(chosen).map((item) => item.text), mark: "" });
}

export function toggle(place) {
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

export function save() {
  const { ticked, mark, comment } = draft;
  if (card.marked && !drafts.differs(card, draft)) return leave("unmarked");
  if (ticked === null && !mark.trim()) return notify("Give a mark first. Press 0 for no marks, or → to skip.");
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

export function back() {
  if (!mayLeave() || !(card || trail.length)) return;
  act(async () => {
    await open(trail.length ? { ...trail.at(-1), names, move: "here" } : { ...where(), move: "previous" });
    trail.pop();
  });
}

export const skip = () => leave(card.marked ? "next" : "unmarked");
export const home = () => mayLeave() && act(overview);
export const same = () => edit(latest.get(question.id));
export const full = () => give(question.max_points, (item) => item.points >= 0);
export const none = () => give(0, (item) => item.points < 0);
export const revert = () => edit(drafts.saved(card));

// The comment before the one in the box, unless the marker has typed their own.
export const earlierComment = () => comments[(draft.comment ? comments.indexOf(draft.comment) : comments.length) - 1];

export function list() {
  const choose = (student) => leave("here", student);
  act(async () => view.showList(await ask("answers", where()), choose));
}

export function toggleNames() {
  $("names").ariaPressed = names = !names;
  act(() => open({ ...where(), move: "here" }));
}

export const sendItems = (send) => act(async () => show(await ask("send", { ...where(), send })));
export const setPoints = async (points) => show(await ask("points", { ...where(), points }));

// Keeps this answer ours, and brings other markers' progress and changed points.
export async function heartbeat() {
  const held = card;
  if (!held || busy) return;
  const reply = await ask("hold", where()).catch(() => null);
  if (!reply || card !== held || busy) return;
  showQuestion(reply);
  redraw();
  if (offline) view.showTrouble(localStorage.unsaved ? "Not saved yet. The server is back: press Enter." : "");
  offline = false;
}

// Goes back to where this tab was, or to an answer that could not be saved.
export function resume(first) {
  return act(async () => {
    await first();
    const place = new URLSearchParams((location.hash || localStorage.unsaved || "").slice(1));
    localStorage.removeItem("unsaved");
    if (!place.has("question")) return overview();
    await open({ ...Object.fromEntries(place), move: "here" }).catch((error) => overview(error.message));
  });
}
