// Drawing. Only fields named `html` go in as HTML, and the server has sanitised those.

export const $ = (id) => document.getElementById(id);
export const figure = (points) => String(+points.toFixed(2));
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}
const span = (className, ...children) => make("span", { className }, ...children);
const itemText = (item) => make("span", { className: "text", innerHTML: item.html });

export function showTrouble(text) {
  $("trouble").textContent = text;
  $("trouble").hidden = !text;
}

export function showOverview(questions, outcome, open) {
  $("title").textContent = "Marking";
  $("outcome").textContent = questions.length ? outcome : "No graded notebook has an answer for a person to mark.";
  const rows = questions.flatMap((question, place) => {
    const left = question.total - question.marked;
    const row = make(
      "button",
      { className: `row ${left ? "unfinished" : ""}`, onclick: () => open(question.id) },
      span("text", question.title, span("quiet", question.exercise)),
      make("progress", { max: question.total || 1, value: question.marked }),
      span("quiet", left ? `${left} of ${question.total} to mark` : "All marked"),
    );
    const first = question.notebook !== questions[place - 1]?.notebook;
    return first ? [make("h2", {}, question.notebook), row] : [row];
  });
  $("questions").replaceChildren(...rows);
  $("desk").hidden = true;
  $("overview").hidden = false;
  $("questions").querySelector(".unfinished")?.focus();
}

export function showQuestion(question, toggle) {
  $("title").textContent = `${question.notebook} · ${question.title}`;
  $("prompt").innerHTML = question.prompt.html;
  $("model-answer").innerHTML = question.model_answer.html;
  $("model").hidden = !question.model_answer.html;
  $("out-of").textContent = `/ ${figure(question.max_points)}`;
  $("send").checked = question.items_sent;
  $("settings").hidden = !question.items.length;
  $("scheme-note").textContent = question.scheme_note;
  const rows = question.items.map((item, place) => {
    const button = make(
      "button",
      { className: item.points < 0 ? "deduction" : "", onclick: () => toggle(place) },
      make("kbd", {}, place < 9 ? place + 1 : "·"),
      itemText(item),
      span("points", figure(item.points)),
    );
    return make("li", {}, button);
  });
  $("items").replaceChildren(...rows);
  $("overview").hidden = true;
  $("desk").hidden = false;
}

export function showProgress({ marked, total }) {
  Object.assign($("bar"), { max: total || 1, value: marked });
  $("progress").textContent = `${marked} of ${total} marked`;
}

export function showAnswer(card) {
  const shared = card.students.length > 1 ? `the same from ${card.students.length} students` : "";
  $("whose").textContent = [`Answer ${card.number}`, shared, card.names].filter(Boolean).join(" · ");
  $("receipt").textContent = "";
  $("answer").innerHTML = card.html;
  $("answer").scrollTop = 0;
}

export function showReceipt(card, points) {
  $("receipt").textContent = `✓ Saved ${points} for answer ${card.number}`;
}

export function showDraft(question, card, draft, total, changed) {
  $("items").querySelectorAll("button").forEach((button, place) => {
    button.ariaPressed = draft.ticked?.includes(question.items[place].text) ?? false;
  });
  $("items").classList.toggle("overridden", draft.mark !== "");
  // Setting a value would end a Korean syllable that is being composed.
  for (const field of ["comment", "mark"]) if ($(field).value !== draft[field]) $(field).value = draft[field];
  $("mark").placeholder = total === null ? "" : figure(total);
  $("state").textContent = changed && card.marked ? `${card.state} · your change is not saved yet` : card.state;
}

export function showPoints(items) {
  const rows = items.map((item) => {
    const input = make("input", { value: item.points, required: true, inputMode: "decimal" });
    input.dataset.item = item.text;
    return make("label", { className: "row" }, itemText(item), input);
  });
  $("points-rows").replaceChildren(...rows);
  $("points-problem").textContent = "";
  $("points-dialog").showModal();
}

export function showList({ rows, alike }, choose) {
  const open = (student) => {
    $("list-dialog").close();
    choose(student);
  };
  const row = (answer) =>
    make(
      "button",
      { className: "row", onclick: () => open(answer.student) },
      span("quiet who", [answer.number, answer.names].filter(Boolean).join(" · ")),
      span("text excerpt", answer.excerpt),
      span("quiet", answer.size > 1 ? count(answer.size, "student") : ""),
      span("quiet", answer.state),
    );
  const sets = alike.map((numbers) =>
    make("div", { className: "alike" }, ...rows.filter(({ number }) => numbers.includes(number)).map(row)),
  );
  const preface = [
    make("h2", {}, "Worth a look"),
    span("quiet", "These long answers are the same, or nearly. That can have many causes, such as a sentence from a lecture. Only you see this list."),
    ...sets,
    make("h2", {}, "The whole class"),
  ];
  $("rows").replaceChildren(...(sets.length ? preface : []), ...rows.map(row));
  $("list-dialog").showModal();
}
