// Talking to the server, one request at a time and in order.

export class Failure extends Error {
  /** `status` is 0 if the server did not answer. */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

let queue = Promise.resolve();

async function send(name, body) {
  const post = body && {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(`api/${name}`, post).catch(() => {
    throw new Failure("The server does not answer. The game is saved; resume it with hexsim play.", 0);
  });
  const answer = await response
    .json()
    .catch(() => ({ error: "The server has failed; the terminal says why." }));
  if (!response.ok) throw new Failure(answer.error, response.status);
  return answer;
}

/** A request that is no longer `wanted` when its turn comes is not sent, and gives null. */
export function request(name, body, wanted = () => true) {
  const answer = queue.then(() => (wanted() ? send(name, body) : null));
  queue = answer.catch(() => {});
  return answer;
}
