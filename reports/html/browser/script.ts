/** The script of every page. The build bundles it into one file. */
import { listenForChoices } from './choosing.ts';
import { complain, stayLive } from './live.ts';
import { isLive } from './source.ts';

document.getElementById('theme')?.addEventListener('click', () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = isDark ? 'light' : 'dark';
});

listenForChoices(isLive ? complain : reportError);
if (isLive) void stayLive();
