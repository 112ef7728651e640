// A mark that is not saved yet. The browser keeps it through a reload or a restart of the server.
// `ticked` is null until the marker has judged the items, and `mark` is a free mark as typed.

const place = (card) => `draft ${card.students[0]} ${card.seen.answer}`;

export const saved = (card) => ({ ticked: card.ticked, mark: card.mark, comment: card.comment });
export const differs = (card, draft) => JSON.stringify(draft) !== JSON.stringify(saved(card));
export const restore = (card) => JSON.parse(localStorage.getItem(place(card))) ?? saved(card);
export const forget = (card) => localStorage.removeItem(place(card));

export function keep(card, draft) {
  if (differs(card, draft)) localStorage.setItem(place(card), JSON.stringify(draft));
  else forget(card);
}

// For display. The server works out the mark that is saved.
export function total(question, ticked) {
  if (ticked === null) return null;
  const chosen = question.items.filter((item) => ticked.includes(item.text));
  const sum = chosen.reduce((points, item) => points + item.points, question.start);
  return Math.min(Math.max(sum, 0), question.max_points);
}
