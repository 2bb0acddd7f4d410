// Questions to the server.

// The launch link is the only time that the server gives the token. Other tabs of this origin find it here.
if (document.body.dataset.token) localStorage.setItem("token", document.body.dataset.token);
delete document.body.dataset.token;

/**
 * @param {string} path
 * @param {object} question
 * @param {AbortSignal} [signal]
 */
async function post(path, question, signal) {
  const headers = { Authorization: `Bearer ${localStorage.getItem("token")}`, "Content-Type": "application/json" };
  const response = await fetch(`/api/${path}`, { method: "POST", headers, body: JSON.stringify(question), signal }).catch((error) => {
    throw signal?.aborted ? error : new Error("The server does not answer. Is goshawk ui still running?");
  });
  if (response.ok) return response;
  // The guards refuse in plain text.
  throw new Error(response.headers.get("Content-Type") === "application/json" ? (await response.json()).error : await response.text());
}

/** Client asks about one project, until its signal fires. */
export class Client {
  /**
   * @param {string} project
   * @param {AbortSignal} signal
   */
  constructor(project, signal) {
    this.project = project;
    this.signal = signal;
  }

  /**
   * @param {string} path
   * @param {object} question
   * @returns {Promise<any>}
   */
  async ask(path, question) {
    const answer = await (await post(path, { project: this.project, ...question }, this.signal)).json();
    this.signal.throwIfAborted();
    return answer;
  }

  /**
   * @param {string} name
   * @param {object} parameters
   */
  tool(name, parameters = {}) {
    return this.ask(`tools/${name}`, parameters);
  }

  /**
   * Waits until the index is whole.
   * @param {(progress: {phase: string, done: number, total: number}) => void} report
   */
  async indexed(report) {
    const { body } = await post("progress", { project: this.project }, this.signal);
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = "", chunk; (chunk = await reader?.read()) && !chunk.done; ) {
      const lines = (rest + chunk.value).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines.map((text) => JSON.parse(text))) {
        if (line.error) throw new Error(line.error);
        report(line);
      }
    }
  }
}
