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
      // A broken tunnel may never answer. A save that arrives twice is saved once.
      signal: AbortSignal.timeout(action === "save" ? 20_000 : 120_000),
      keepalive: action === "leave",
    });
    reply = await response.json();
  } catch {
    throw new Unreachable("The server does not answer. It has stopped, or is waiting for the gradebook.");
  }
  if (!response.ok) throw new Error(reply.problem);
  return reply;
}
