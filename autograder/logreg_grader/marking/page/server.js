// Requests to `logreg mark`.

const token = new URLSearchParams(location.search).get("token");
// Names this tab, so that the server deals its answer to nobody else.
const tab = crypto.randomUUID();

export class Unreachable extends Error {}

export async function ask(action, body = {}) {
  let response, reply;
  try {
    response = await fetch(`api/${action}`, {
      method: "POST",
      headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
      body: JSON.stringify({ tab, marker: localStorage.marker ?? "", ...body }),
      keepalive: action === "leave",
    });
    reply = await response.json();
  } catch {
    throw new Unreachable("The server does not answer. Is `logreg mark` still running?");
  }
  if (!response.ok) throw new Error(reply.problem);
  return reply;
}
