const token = new URLSearchParams(location.search).get("token");
const PATIENCE = 60_000;

/** Resolves only once the server has answered, and so only once a label is on its disk.
 * An error without a `status` means that no answer came, and so that nobody knows whether it was carried out. */
export async function call(name, body) {
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  const options = body ? { method: "POST", body: JSON.stringify(body) } : {};
  let response, content;
  try {
    response = await fetch(`api/${name}`, { ...options, headers, signal: AbortSignal.timeout(PATIENCE) });
    content = await response.json();
  } catch {
    throw new Error("The server did not answer. Is Situs still running?");
  }
  if (!response.ok) throw Object.assign(new Error(content.error), { status: response.status });
  return content;
}

export const randomId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");
