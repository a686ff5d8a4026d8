/** Where a page gets its parts: out of itself or, if it is live, from its daemon. They are HTML that we wrote. */

export const isLive: boolean = 'live' in document.body.dataset;

/** It comes after the `#`, which no server sees, and is taken out of the address at once. */
export function takeToken(): void {
  const given = new URLSearchParams(location.hash.slice(1));
  const token = given.get('token');
  if (token === null) return;
  sessionStorage.setItem('token', token);
  given.delete('token');
  history.replaceState(null, '', `#${given}`);
}

/** The run that the live page shows, if not the queue. */
export function liveRun(): string | undefined {
  return /\brun=(\d+)/.exec(location.hash)?.[1];
}

export async function ask(path: string): Promise<string> {
  const response = await fetch(`/live/${path}`, {
    headers: { authorization: `Bearer ${sessionStorage.getItem('token')}` },
  });
  if (response.status === 401) throw new Error('open the address that "marathon status --page" prints');
  if (!response.ok) throw new Error(((await response.json()) as { error: string }).error);
  return response.text();
}

export async function partOf(id: string): Promise<string> {
  if (isLive) return ask(`runs/${liveRun()}?part=${encodeURIComponent(id)}`);
  const packed = Uint8Array.from(atob(document.getElementById(`part-${id}`)?.textContent ?? ''), (character) =>
    character.charCodeAt(0),
  );
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream('gzip'))).text();
}
