const token = new URLSearchParams(location.search).get("token");

/** Resolves only once the server has answered, and so only once a label is on its disk. */
export async function call(name, body) {
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  const options = body ? { method: "POST", headers, body: JSON.stringify(body) } : { headers };
  const response = await fetch(`api/${name}`, options).catch(() => {
    throw new Error("The server does not answer, so this may not have been saved. Is `situs label` still running?");
  });
  const content = await response.json().catch(() => ({ error: `The server failed (${response.status}).` }));
  if (!response.ok) throw Object.assign(new Error(content.error), { status: response.status });
  return content;
}
