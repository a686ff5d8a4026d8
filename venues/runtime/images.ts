import { Random } from '../../common/random.ts';

const tags = (minor: number, count: number): string[] =>
  Array.from({ length: count }, (_, patch) => `runtime:2.${minor}.${patch}`);
/** The builds after the first eight. Only some of them passed their tests and were pushed. */
const LATER_BUILDS = Random.stream(0, 'images').shuffled([
  ...tags(4, 30).slice(10),
  ...[5, 6, 7, 8].flatMap((minor) => tags(minor, 30)),
]);

/** The tags that the image registry has. All hold the same runtime. */
export const PUBLISHED_IMAGES: readonly string[] = [...tags(4, 8), ...LATER_BUILDS.slice(0, LATER_BUILDS.length / 2)];
export const UNPUBLISHED_IMAGES: readonly string[] = LATER_BUILDS.slice(LATER_BUILDS.length / 2);
