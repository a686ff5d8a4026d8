import { config } from '../config.ts';

export const longDelay = config({
  name: 'long-delay',
  summary: 'A delay or a work size is so large that answers come too late.',
  zones: 'both',
  settings: {
    stream: {
      transcoder: { 'encode.passes': 150 },
      thumbnailer: { 'render.waitMs': 500 },
    },
    rail: {
      timetable: { 'sort.costMs': 350 },
      payments: { 'challenge.waitMs': 1000 },
    },
  },
});
