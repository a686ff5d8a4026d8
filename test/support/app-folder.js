import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Replaces a piece of a file in an application's folder. With no `find` it writes the file, and with neither it deletes it. */
export function edit(folder, file, find, replace) {
  const path = join(folder, file);
  if (replace === undefined) return rmSync(path, { recursive: true });
  mkdirSync(dirname(path), { recursive: true });
  if (find === undefined) return writeFileSync(path, replace);
  const text = readFileSync(path, 'utf8');
  const edited = text.replace(find, () => replace);
  if (edited === text) throw new Error(`${file} does not have ${find}`);
  return writeFileSync(path, edited);
}

/** Makes the services fail to load, and so their unit tests too, wherever they can reach Node.js. */
export function requireSandbox(folder) {
  const guard = "\nif (globalThis.process) throw new Error('this is not the sandbox');\n";
  for (const service of ['kiosk', 'shows', 'bookings']) edit(folder, `services/${service}/index.js`, /$/, guard);
}
