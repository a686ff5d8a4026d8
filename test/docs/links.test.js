import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const MANUAL = readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : []));

const proseOf = (page) => readFileSync(join(ROOT, page), 'utf8').replace(/^```.*?^```$/gms, '');

/** The anchors that GitHub gives a page's headings. */
function anchorsOf(page) {
  return proseOf(page)
    .match(/(?<=^#+ ).*/gm)
    .map((heading) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
}

/** A page's links within the repository, with paths from its root. */
function linksOf(page) {
  return [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
    path: path ? join(dirname(page), path) : page,
    anchor,
  }));
}

test.each(['README.md', ...MANUAL])('each link of %s leads to a file, and to exactly one heading', (page) => {
  const works = ({ path, anchor }) =>
    existsSync(join(ROOT, path)) && (!anchor || anchorsOf(path).filter((each) => each === anchor).length === 1);
  expect(linksOf(page).filter((link) => !works(link))).toEqual([]);
});

test('the README links to every page of the manual', () => {
  expect(linksOf('README.md').map(({ path }) => path)).toEqual(expect.arrayContaining(MANUAL));
});
